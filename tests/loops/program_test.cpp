// Whole programs: remarks, the EC_* variables, what is left alone, and the instrumented mode.
#include "tests/loops/toolchain.hpp"
#include "tests/support/check.hpp"

namespace {

using namespace test;

const words remarks{"-Rpass=ec-loops", "-Rpass-missed=ec-loops", "-fno-caret-diagnostics", "-mllvm",
                    "-ec-loops-targets=plain,avx2"};

std::string remarks_on(const std::string& body, words flags = {}) {
  flags.insert(flags.end(), remarks.begin(), remarks.end());
  flags.insert(flags.end(), {"-shared", "-fPIC"});
  const finished built = compile(scratch(), "f.cpp", R"(
    extern "C" { float sinf(float); unsigned long pthread_self() __attribute__((const)); }
    void other(int);
    float f(float* a, float* b, int* k, volatile int* v, int n) { float s = 0;
      for (int i = 0; i < n; ++i) {)" + body + "} return s; }",
                                 flags);
  REQUIRE_MESSAGE(built.status == 0, built.err);
  return built.err;
}

}  // namespace

TEST_CASE("what is not proven is left alone, with the reason") {
  const std::pair<const char*, const char*> cases[] = {
      {"other(i);", "it calls other, which may have side effects, at line 5"},
      {"k[i] = *v;", "a volatile access"},
      {"__atomic_fetch_add(k + i, 1, 0);", "an atomic operation"},
      {"if (a[i] < 0) break; b[i] = 1;", "an early exit"},
      {"if (a[i] < 0) throw 1; b[i] = 1;", "an early exit"},
      {"try { other(i); } catch (...) {}", "it calls other"},
      {"s += a[i];", "a floating-point reduction, and reassociation is not allowed"},
      {"a[i] = sinf(b[i]);", "sets errno without -fno-math-errno"},
      {"a[k[i]] = b[i];", "an address that is not affine"},
      {"a[i + 9] = a[i] * 2;", "meets the read at line 5 of another iteration"},
      {"k[i] = k[i] * 3 + i; asm volatile(\"nop\");", "inline assembly"}};
  for (const auto& [body, why] : cases) {
    const std::string said = remarks_on(body);
    CHECK(said == has("f.cpp:5:7: remark: left alone: "));
    CHECK(said == has(why));
    CHECK(said != has("made the bundle"));
  }
  CHECK(remarks_on("s += a[i];", {"-ffast-math"}) == has("made the bundle f::loop_1: original"));
  CHECK(remarks_on("a[i] = sinf(b[i]);", {"-fno-math-errno"}) == has("made the bundle"));
  CHECK(remarks_on("a[i] = b[i] * 2;", {"-O0"}).empty());
}

TEST_CASE("a C++ program follows the EC_* variables") {
  const scratch directory;
  const finished built = compile(directory, "app.cpp", R"(#include <cstdio>
    #include <span>
    #include <vector>
    namespace app {
    [[gnu::noinline]] long squares(std::span<long> v) {
      long sum = 0;
      for (long& each : v) sum += each = each * each % 1000003 % 1009;
      return sum;
    }
    }
    int main(int argc, char**) {
      std::vector<long> v(argc > 1 ? 10000000 : 40, 3);
      std::printf("%ld\n", app::squares(v));
    })",
                                 remarks);
  REQUIRE(built.err == has("app.cpp:7:7: remark: made the bundle app::squares::loop_1"));
  const auto trace = [&](bool is_long, const std::string& variable) {
    const finished ran = run(is_long ? words{"./out", "long"} : words{"./out"},
                             {"EC_TRACE=1", variable}, directory.path());
    CHECK(ran.out == (is_long ? "90000000\n" : "360\n"));
    return ran.err;
  };
  const std::string chose = "app::squares::loop_1() -> ";
  CHECK(trace(true, "A=") == has(chose + "loop_threads"));
  CHECK(trace(false, "A=") == has(chose + "loop_original"));
  CHECK(trace(false, "A=") == has("frequency >= threshold is false (app.cpp:7)"));
  CHECK(trace(true, "EC_DISABLE=loop_threads,loop_avx2") == has(chose + "loop_original"));
  CHECK(trace(true, "EC_PREFER=loop_original") == has(chose + "loop_original"));
  CHECK(trace(false, "EC_PREFER=loop_threads") == has(chose + "loop_threads"));
  CHECK(trace(false, "EC_SET=loops.threads=40") == has(chose + "loop_threads"));
  CHECK(trace(false, "EC_SET=loops.threads=soon") == has("loops.threads is 'soon', and must be"));
  CHECK(run({"./out", "long"}, {}, directory.path()).err.empty());
}

TEST_CASE("an inline function that two files have is one bundle") {
  const scratch directory;
  const std::string shared = R"(
    [[gnu::noinline]] inline void twice(int* a, int n) { for (int i = 0; i < n; ++i) a[i] *= 2; })";
  directory.write("other.cpp", shared + "void other(int* a, int n) { twice(a, n); }");
  const finished built = compile(directory, "app.cpp", shared + R"(
    void other(int*, int);
    int a[100] = {1};
    struct early { early() { twice(a, 100); } ~early() { other(a, 100); } } before_main;
    int main() { other(a, 100); return a[0]; })",
                                 {"other.cpp", "-mllvm", "-ec-loops-targets=plain"});
  REQUIRE(built.err == "");
  const finished ran = run({"./out"}, {"EC_TRACE=1", "EC_PREFER=loop_threads"}, directory.path());
  CHECK(ran.status == 4);
  CHECK(ran.err == has("twice::loop_1() -> loop_threads"));
}

TEST_CASE("the decision is taken as soon as the count is known") {
  const scratch directory;
  compile(directory, "f.c", R"(
    int count(void); void long_before(void);
    void f(float* a) {
      int n = count();
      long_before();
      for (int i = 0; i < n; ++i) a[i] *= 2;
    })",
          {"-S", "-emit-llvm"});
  const std::string code = directory.read("out");
  CHECK(code.find("@count(") < code.find("@ec_loop_decide_4("));
  CHECK(code.find("@ec_loop_decide_4(") < code.find("@long_before("));
  CHECK(code.find("@long_before(") < code.find("@ec_loop_run_4("));
}

TEST_CASE("the instrumented mode counts entries and iterations") {
  const scratch directory;
  const std::string text = R"(int f(int n) {
      int s = 0;
      for (int i = 0; i < 10; ++i)
        for (int j = 0; j < n; ++j) s += j;
      do s /= 2; while (s > 100);
      return s;
    }
    int main(void) { return f(7) + f(0) - 52; })";
  const std::string expected = R"(file,function,line,column,class,entries,frequency
"a,b.c",f,3,7,CT,2,20
"a,b.c",f,4,9,RT,20,70
"a,b.c",f,5,7,NC,2,3
)";
  for (const char* level : {"-O0", "-O2"}) {
    REQUIRE(compile(directory, "a,b.c", text, {level, "-g", "-mllvm", "-ec-loops-count"}).err ==
            "");
    CHECK(run({"./out"}, {}, directory.path()).err == expected);
  }
  CHECK(run({"./out"}, {"EC_LOOP_COUNTS=counts.csv"}, directory.path()).status == 0);
  CHECK(directory.read("counts.csv") == expected);
  CHECK(run({"./out"}, {"EC_LOOP_COUNTS=no/such"}, directory.path()).err == has(expected));
  CHECK(run({"./out"}, {"EC_LOOP_COUNTS=/dev/full"}, directory.path()).err == has(expected));
  CHECK(compile(directory, "f.c", text, {"-mllvm", "-ec-loops-count"}).err == has("needs -g"));

  const std::string formulas = R"c(#line 1 "=1+1;=2"
    int main(int n, char** names) {
      while (n < 9) n *= 2;
#line 1 "@A1"
      while (n > 0) n /= 2;
    })c";
  REQUIRE(compile(directory, "f.c", formulas, {"-g", "-mllvm", "-ec-loops-count"}).err == "");
  CHECK(run({"./out"}, {}, directory.path()).err == has("\n\"'=1+1;=2\",main,2,"));
  CHECK(run({"./out"}, {}, directory.path()).err == has("\n'@A1,main,1,"));
}
