// Templates, members, clones and inline bundles, as compilers and the tool's other commands see
// them.
#include <algorithm>
#include <array>

#include "tests/bundler/building.hpp"

using test::building;
using test::has;
using test::strict;

namespace {

const std::array<std::string, 2> compilers{"$GCC", "$CLANG"};
const std::string cpp20 = " -std=c++20" + strict;

struct sorter : building {
  sorter() {
    write("lib.hpp", R"(
      #pragma once
      #include <ec/annotations.h>
      #include <span>
      namespace lib {
      template <class T, class F> EC_BUNDLE int apply(std::span<T> v, F f);
      template <class T, class F> EC_VARIANT(apply) EC_TARGETS(x86_64_v3, sve)
      int loop(std::span<T> v, F f) { for (T& each : v) each = f(each); return 1; }
      template <class T, class F> EC_VARIANT(apply) EC_RANK(1) EC_REQUIRES(v.empty())
      int nothing([[maybe_unused]] std::span<T> v, F) { return 0; }
      }
    )");
    write("main.cpp", R"(
      #include <cstdio>
      #include <vector>
      #include "made.hpp"
      int main(int count, char**) {
        std::vector<int> v(100 * static_cast<std::size_t>(count), 2);
        const auto cube = [](int x) { return x * x * x; };
        const int some = lib::apply(std::span(v), cube);
        std::printf("%d %d %d", some, lib::apply(std::span(v).first(0), cube), v[99]);
      }
    )");
  }

  /// The names of the functions that have AVX instructions.
  [[nodiscard]] std::string wide_functions(const std::string& file) const {
    return must("objdump -dC " + file +
                " | awk '/>:$/ { name = $0 } /%ymm/ { print name }' | sort -u");
  }
};

}  // namespace

TEST_CASE_FIXTURE(sorter, "a source may include the header that it is a source of") {
  for (int round = 0; round < 2; ++round)
    must("ecbundle generate --werror -o made.cpp --header made.hpp lib.hpp main.cpp");
  must("ecbundle generate --check -o made.cpp --header made.hpp lib.hpp main.cpp");
  for (const std::string& compiler : compilers) {
    INFO(compiler);
    must(compiler + cpp20 + "main.cpp made.cpp -lecbundle");
    CHECK(must("./a.out 2>&1") == "1 0 8");
    CHECK(must("./a.out 2>&1", {"EC_DISABLE=lib::nothing"}) == "1 1 8");
    CHECK(must("./a.out 2>&1", {"EC_PREFER=loop"}) == "1 1 8");
  }
  write("lib.hpp", "#include <ec/annotations.h>\nEC_BUNDLE int f(;\n");
  const std::string earlier = read("made.hpp");
  CHECK(refusal("ecbundle generate -o made.cpp --header made.hpp lib.hpp") == has("lib.hpp:2:"));
  CHECK(read("made.hpp") == earlier);
  CHECK(refusal("ecbundle generate --header lib.hpp lib.hpp") == has("lib.hpp"));
}

TEST_CASE_FIXTURE(sorter, "a standalone header is a whole library, and several go together") {
  must(R"(sed 's/lib/other/; s/^ *#pragma once/#pragma once \/\/ 2/' lib.hpp > other.hpp
          ecbundle generate --werror --standalone --header made.hpp lib.hpp
          ecbundle generate --werror --standalone --header made_too.hpp other.hpp)");
  write("second.cpp", R"(
    #include "made_too.hpp"
    #include "made.hpp"
    int both(std::span<long> v) { return lib::apply(v, [](long x) { return -x; }) + other::apply(v, [](long x) { return x; }); }
  )");
  for (const std::string& compiler : compilers) {
    INFO(compiler);
    must(compiler + cpp20 + "-fno-exceptions main.cpp second.cpp");
    CHECK(must("./a.out") == "1 0 8");
    CHECK(must("./a.out", {"EC_DISABLE=lib::nothing,cpu.avx2"}) == "1 1 8");
    CHECK(must("./a.out", {"EC_PREFER=loop"}) == "1 1 8");
  }
}

#ifdef __x86_64__
TEST_CASE_FIXTURE(sorter, "a caller's functor is compiled for each level, within its clone alone") {
  must("ecbundle generate --werror --standalone --header made.hpp lib.hpp");
  for (const std::string& compiler : compilers) {
    INFO(compiler);
    must(compiler + cpp20 + "-O3 main.cpp");
    const std::string wide = wide_functions("a.out");
    CHECK(wide == has("ec_clone::run"));
    CHECK(std::ranges::count(wide, '\n') == 1);
    if (!can_emulate(compiler, "qemu64")) continue;
    CHECK(must("qemu-x86_64 -cpu qemu64 a.out") == "1 0 8");
    CHECK(must(compiler + cpp20 + "-O0 main.cpp; qemu-x86_64 -cpu qemu64 a.out") == "1 0 8");
  }
}

TEST_CASE_FIXTURE(sorter, "what a clone calls is compiled for its level, however deep") {
  write("deep.hpp", R"(
    #include <ec/annotations.h>
    #include <algorithm>
    #include <numeric>
    #include <span>
    EC_BUNDLE int total(std::span<const int> v);
  )");
  write("deep.cpp", R"(
    #include "deep.hpp"
    namespace {
    int inner(std::span<const int> v) { return std::accumulate(v.begin(), v.end(), 0); }
    int outer(std::span<const int> v) { return inner(v.first(v.size() / 2)) * inner(v.last(v.size() / 3)); }
    }
    EC_VARIANT(total) EC_TARGETS(x86_64_v3) int plain(std::span<const int> v) { return outer(v) + outer(v.subspan(1)); }
  )");
  must("ecbundle generate --werror -o made.cpp deep.hpp deep.cpp");
  for (const std::string& compiler : compilers) {
    INFO(compiler);
    must(compiler + cpp20 + "-O3 -c made.cpp deep.cpp");
    CHECK(wide_functions("deep.o").empty());
    const std::string wide = wide_functions("made.o");
    CHECK(wide == has("::run("));
    CHECK(std::ranges::count(wide, '\n') == 1);
    CHECK(must("nm -C made.o | grep -cE 'inner|outer|accumulate' || true") == "0\n");
  }
}

TEST_CASE_FIXTURE(building, "an inline bundle is its variant, where the flags imply that") {
  write("norm.hpp", R"(
    #pragma once
    #include <ec/annotations.h>
    EC_BUNDLE inline float norm(const float* v);
    EC_VARIANT(norm) inline float plain(const float* v) { return v[0] + v[1]; }
    EC_VARIANT(norm) [[gnu::target("avx2")]] inline float wide(const float* v) { return v[0] * v[1]; }
  )");
  write("use.cpp", "#include \"made.hpp\"\nfloat use(const float* v) { return CALLED(v) + 1; }\n");
  for (const char* mode : {"-o made.cpp", "--standalone"}) {
    must(std::string("ecbundle generate --werror --header made.hpp norm.hpp ") + mode);
    for (const std::string& compiler : compilers) {
      INFO(compiler, " ", mode);
      const auto code = [&](const std::string& flags) {
        return must(compiler + cpp20 + flags + " -c use.cpp; objdump -dr use.o");
      };
      CHECK(code("-mavx2 -DCALLED=norm") == code("-mavx2 -DCALLED=wide"));
      CHECK(code("-DCALLED=norm") != code("-DCALLED=plain"));
      CHECK(code("-DCALLED=norm").find("vmulss") > code("-DCALLED=norm").find("<_Z3usePKf>"));
    }
  }
}

TEST_CASE_FIXTURE(building, "a clone passes only what is written for a narrower CPU") {
  const auto order = [&](const std::string& others) {
    write("a.cpp",
          "#include <ec/bundle.hpp>\n#define V(name, ...) EC_VARIANT(f) EC_REQUIRES(__VA_ARGS__) "
          "int name(int n);\n"
          "EC_BUNDLE int f(int n);\nEC_VARIANT(f) EC_TARGETS(x86_64_v3, x86_64_v4) int b(int n) { "
          "return n; }\n" +
              others);
    must("ecbundle generate -o out.cpp a.cpp");
    return variants_in("out.cpp");
  };
  CHECK(order("V(small, n < 4)") == "small b.x86_64_v4 b.x86_64_v3 b");
  CHECK(order("V(threads, ec::cores(2))") == "threads b.x86_64_v4 b.x86_64_v3 b");
  CHECK(order("V(avx2, ec::cpu.avx2) V(sse, ec::cpu.sse4_2)") ==
        "b.x86_64_v4 avx2 b.x86_64_v3 sse b");
}

TEST_CASE_FIXTURE(building, "a copy of a body has its file's macros and attributes") {
  write("a.cpp", R"(
    #include <ec/bundle.hpp>
    #ifndef SCALE
    #define SCALE 2
    #endif
    #ifdef ABSENT
    #define BIAS 7
    #else
    #define BIAS (SCALE * 100)
    #endif
    typedef int four __attribute__((vector_size(16)));
    struct tight { char c; int i; } __attribute__((packed));
    alignas(4096) static const int first[] = {1}, second[] = {2};
    EC_BUNDLE long f();
    EC_VARIANT(f) EC_TARGETS(sse2) long body() {
      return BIAS + sizeof(four) + sizeof(tight) + __alignof__(first) + second[0];
    }
    int main() { return f() == 300 + 16 + 5 + 4096 + 2 && f() == body() ? 0 : 1; }
  )");
  write("compile_commands.json", "[" + entry("a.cpp", "-std=c++20 -DSCALE=3") + "," +
                                     entry("made.cpp", "-std=c++20 -DABSENT") + "]");
  must("ecbundle generate -o made.cpp a.cpp; $GCC -std=c++20 -DABSENT -c made.cpp");
  CHECK(must("$GCC -std=c++20 -DSCALE=3 a.cpp made.o -lecbundle; ./a.out 2>&1", {"EC_TRACE=1"}) ==
        has("-> body.sse2"));
}

TEST_CASE_FIXTURE(building, "C has clones too") {
  write("sum.h", R"(
    #include <ec/annotations.h>
    EC_BUNDLE int sum(const int* v, int n);
    EC_VARIANT(sum) EC_TARGETS() static inline int loop(const int* v, int n) {
      int total = 0;
      for (int i = 0; i < n; ++i) total += v[i];
      return total;
    }
)");
  write("main.c",
        "#include \"sum.h\"\nint main(void) { int v[99] = {1, 2}; return sum(v, 99) - 3; }\n");
  must("ecbundle generate --werror --standalone -o d.c sum.h");
  for (const std::string compiler : {"gcc", "$CLANG_C"}) {
    const std::string code =
        must(compiler + " -std=c11" + strict + "-O3 d.c main.c; ./a.out; objdump -d a.out");
    CHECK(code == has("%ymm"));
  }
}
#endif

TEST_CASE_FIXTURE(building, "members are standalone in C++11") {
  write("gain.hpp", R"(
    #include <ec/annotations.h>
    class gain {
     public:
      explicit gain(int by) : by_(by) {}
      EC_BUNDLE int operator()(int x) const;
     private:
      EC_VARIANT(operator()) EC_RANK(1) EC_REQUIRES(by_ == 0) int silent(int) const { return -1; }
      EC_VARIANT(operator()) EC_TARGETS(x86_64_v3) int scaled(int x) const { return x * by_; }
      int by_;
    };
  )");
  write("main.cpp", "#include \"gain.hpp\"\nint main() { return gain(0)(5) + gain(2)(5) - 9; }\n");
  must("ecbundle generate --werror --standalone -o d.cpp gain.hpp");
  for (const std::string& compiler : compilers)
    CHECK(shell(compiler + " -std=c++11 -fno-exceptions" + strict + "d.cpp main.cpp; ./a.out")
              .status == 0);
}

TEST_CASE_FIXTURE(building, "instances, members and clones are verified, planned and extended") {
  write("lib.hpp", R"(
    #pragma once
    #include <ec/bundle.hpp>
    #include <random>
    #include <span>
    #include <vector>
    template <class T> EC_BUNDLE EC_METRIC(v.size()) EC_INSTANCES(sum<int>, sum<long>) T sum(std::span<const T> v);
    template <class T> EC_VARIANT(sum) EC_TARGETS(x86_64_v2) T loop(std::span<const T> v) {
      T total = 0;
      for (const T each : v) total ^= each;
      return total;
    }
    class scaler {
     public:
      explicit scaler(int by) : by_(by) {}
      EC_BUNDLE EC_METRIC(v.size()) void run(std::span<int> v) const;
     private:
      EC_VARIANT(run) void any(std::span<int> v) const { for (int& each : v) each /= by_; }
      EC_VARIANT(run) EC_REQUIRES(by_ == 2) void halving(std::span<int> v) const { for (int& each : v) each HALVED; }
      int by_;
    };
  )");
  write("lib.cpp", R"(
    #include <tuple>
    #include "lib.hpp"
    EC_ADAPTER(scaler::run) auto halves(std::size_t n) { return std::tuple(scaler(2), std::vector<int>(n, -3)); }
    EC_VARIANT(sum) EC_REQUIRES(v.size() > 3) long wide(std::span<const long> v) { return loop(v.subspan(SKIPPED)); }
  )");
  const auto build = [&](const std::string& flags) {
    must("ecbundle generate -o made.cpp lib.hpp lib.cpp -- -std=c++20 " + flags +
         "; $GCC -std=c++20 -O1 -fPIC -shared -o lib.so made.cpp lib.cpp -lecbundle " + flags);
  };
  build("'-DHALVED=>>=1' -DSKIPPED=1");
  const test::finished wrong = shell("ecbundle verify ./lib.so");
  CHECK(wrong.status == 1);
  CHECK(wrong.out + wrong.err == has("halving"));
  CHECK(shell("ecbundle verify --bundle 'sum<long>' ./lib.so").status == 1);
  CHECK(shell("ecbundle verify --bundle 'sum<int>' ./lib.so").status == 0);

  const std::string right = "-DHALVED=/=2 -DSKIPPED=0";
  build(right);
  must("ecbundle plan --max-metric 64 --patience 0 ./lib.so", {"EC_PLAN=plan.json"});
  for (const char* id : {"sum<int>(", "sum<long>(", "scaler::run("})
    CHECK(read("plan.json") == has(id));

  write("more.cpp", R"(
    #include "lib.hpp"
    EC_VARIANT(sum) EC_RANK(1) EC_REQUIRES(v.empty()) int seven(std::span<const int> v) { return 7; }
    EC_VARIANT(scaler::run) EC_RANK(1) void zeroing(const scaler&, std::span<int> v) { v[0] = 0; }
    int main() {
      int v[] = {8};
      scaler(2).run(v);
      return sum<int>({}) == 7 && sum<long>({}) == 0 && v[0] == 0 ? 0 : 1;
    }
  )");
  must("ecbundle generate --extend -o extension.cpp more.cpp -- -std=c++20 " + right +
       "; $GCC -std=c++20 more.cpp extension.cpp ./lib.so -lecbundle " + right + "; ./a.out");
}

TEST_CASE_FIXTURE(building, "an instance that nothing defines is an error that says what to do") {
  write("dot.hpp", R"(#include <ec/annotations.h>
    template <class T> EC_BUNDLE EC_INSTANCES(dot<float>) T dot(T a);
    template <class T> EC_VARIANT(dot) T plain(T a) requires(sizeof(T) > 1) { return a; }
  )");
  write("use.cpp", "#include \"dot.hpp\"\nint use() { return dot(1); }\n");
  CHECK(
      refusal("ecbundle generate dot.hpp use.cpp") ==
      has("use.cpp:2:20: error: nothing defines 'dot<int>'; add it to the bundle's EC_INSTANCES"));
  write("far.hpp", "#include <ec/annotations.h>\nnamespace lib {\n" + read("dot.hpp") + "}\n");
  write("use.cpp", "#include \"far.hpp\"\nint main() { return lib::dot(1); }\n");
  must("ecbundle generate --standalone -o made.cpp far.hpp");
  for (const std::string& compiler : compilers)
    CHECK(refusal(compiler + " -std=c++20 use.cpp made.cpp") == has("add_to_EC_INSTANCES"));
  write("use.cpp", "#include \"made.hpp\"\nchar use() { return dot('a'); }\n");
  must(
      "echo '#pragma once' | cat - dot.hpp > once; mv once dot.hpp; ecbundle generate -o made.cpp "
      "--header made.hpp dot.hpp");
  const std::string said = refusal("$GCC -std=c++20 -c use.cpp");
  CHECK(said == has("dot.hpp:3:"));
  CHECK(said == has("no variant of 'dot' fits these template arguments"));
}
