// What `generate --standalone` promises of its file.
#include "base/cpu_table.hpp"
#include "tests/bundler/building.hpp"

#include <span>

using test::building;
using test::has;
using test::strict;

namespace {

const std::string both = " --target x86_64-linux-gnu --target aarch64-linux-gnu ";

/// A wrapper of each form.
struct library : building {
  library() {
    write("lib.h", R"(
      #include <ec/annotations.h>
      #include <stddef.h>
      #include <stdint.h>
      #ifdef __cplusplus
      extern "C" {
      #endif
      EC_BUNDLE int by_cpu(void);
      EC_BUNDLE void by_table(int64_t* out, size_t n);
      EC_BUNDLE void by_chain(int64_t* out, size_t n);
      EC_BUNDLE int (*single(int x))(void);
      #ifdef __cplusplus
      }
      #endif
)");
    write("lib.c", R"(
      #include "lib.h"
      EC_VARIANT(by_cpu) int plain(void) { return 0; }
      EC_VARIANT(by_cpu) EC_REQUIRES(ec::cpu.sse2 || ec::cpu.neon) int baseline(void) { return 1; }
      EC_VARIANT(by_table) void any(int64_t* out, size_t n) { *out = (int64_t)n; }
      EC_VARIANT(by_table) EC_REQUIRES(size > 4, size % 2 == 0) void even(int64_t* to, size_t size) { *to = -1; }
      EC_VARIANT(by_chain) void kept(int64_t* out, size_t n) {}
      EC_VARIANT(by_chain) EC_REQUIRES(out != NULL, *out < 0 || ec::cpu.sme2) void zeroed(int64_t* out, size_t n) { *out = 0; }
      EC_VARIANT(single) int (*only(int x))(void) { return by_cpu; }
    )");
    write("main.c", R"(
      #include <pthread.h>
      #include <stdio.h>
      #include "lib.h"
      static void* call(void* given) {
        int64_t* out = (int64_t*)given;
        by_table(out, 6), by_chain(out, 0), by_chain(NULL, 0);
        *out += single(0)();
        return NULL;
      }
      int main(void) {
        pthread_t threads[8];
        int64_t out[8];
        for (int i = 0; i < 8; ++i) pthread_create(&threads[i], NULL, call, &out[i]);
        for (int i = 0; i < 8; ++i) pthread_join(threads[i], NULL), printf("%d", (int)out[i]);
      }
    )");
  }
};

/// A bundle for each feature, which says whether that is usable, and a program that prints them.
void write_every_feature(const building& here, std::size_t first, std::size_t count) {
  std::string code = "#include <ec/annotations.h>\nint putchar(int);\n";
  std::string calls;
  for (const auto& feature : std::span(ec::detail::cpu_table).subspan(first, count)) {
    const std::string name(feature.name);
    code += "EC_BUNDLE int has_" + name + "(void);\nEC_VARIANT(has_" + name + ") int no_" + name +
            "(void) { return '0'; }\nEC_VARIANT(has_" + name + ") EC_REQUIRES(ec::cpu." + name +
            ") int yes_" + name + "(void) { return '1'; }\n";
    calls += "putchar(has_" + name + "());";
  }
  here.write("features.c", code + "int main(void) {" + calls + "}\n");
}

}  // namespace

TEST_CASE_FIXTURE(library,
                  "it compiles without a warning, as C11 and as C++11, and needs only libc") {
  must("gcc -w -c lib.c main.c; for out in d.c d.cpp; do ecbundle generate --werror --standalone" +
       both + "-o $out lib.h lib.c; done");
  for (const std::string compiler :
       {"gcc -std=c11 d.c", "$CLANG_C -std=c11 d.c", "gcc -std=c++11 -fno-exceptions d.cpp",
        "$CLANG_C -std=c++11 -fno-exceptions d.cpp"}) {
    INFO(compiler);
    CHECK(must(compiler + strict + "-c; gcc d.o lib.o main.o; ./a.out") == "11111111");
    CHECK(must("nm -u d.o | awk '{ print $2 }' | grep -vxE "
               "'plain|baseline|any|even|kept|zeroed|only|_GLOBAL_.*|"
               "__stack_chk_.*|str(chr|len)|[bm]e?m?(cmp|chr)|getauxval'") == "secure_getenv\n");
    CHECK(must("nm -g --defined-only d.o | awk '{ print $3 }' | xargs") ==
          "by_chain by_cpu by_table single\n");
    CHECK(must("readelf -SW d.o").find("init_array") == std::string::npos);
  }
  CHECK(read("d.c").find("\"/") == std::string::npos);
  CHECK(read("d.c").find("<ec/") == std::string::npos);
  CHECK(must("EC_PREFER=any,plain ./a.out") == "66666666");
  CHECK(must("EC_DISABLE='zeroed, plain' EC_ENABLE=cpu.popcnt ./a.out") == "-1-1-1-1-1-1-1-1");
}

TEST_CASE_FIXTURE(library, "first calls may race") {
  CHECK(must("ecbundle generate --standalone -o d.c lib.h lib.c; $CLANG_C -w -g -fsanitize=thread "
             "d.c lib.c main.c\n"
             "for i in 1 2 3 4 5; do TSAN_OPTIONS=halt_on_error=1 setarch -R ./a.out; done") ==
        std::string(40, '1'));
}

TEST_CASE_FIXTURE(library, "the types are as they were written, for any system and architecture") {
  must("ecbundle generate --standalone" + both + "-o d.c lib.h lib.c");
  if (has_program("x86_64-w64-mingw32-gcc")) {
    must("x86_64-w64-mingw32-gcc -std=c11 -I$CPATH" + strict +
         "-c d.c\n"
         "x86_64-w64-mingw32-gcc -w -I$CPATH -shared d.o lib.c\n"
         "$CLANG_C --target=aarch64-w64-mingw32 -isystem /usr/x86_64-w64-mingw32/include" +
         strict + "-c d.c");
  }
  // An architecture with no section of its own, and pointers of 32 bits.
  write("stdlib.h", "#include <stddef.h>\n");
  write("string.h",
        "size_t strlen(const char*); char* strchr(const char*, int); int memcmp(const void*, const "
        "void*, size_t);\n");
  CHECK(must("$CLANG_C --target=riscv32 -ffreestanding -isystem ." + strict + "-S -o - d.c")
            .find("baseline") == std::string::npos);
}

TEST_CASE_FIXTURE(building, "every feature is detected as the runtime detects it") {
  const std::size_t all = ec::detail::cpu_table.size();
  const bool emulates = has_program("qemu-x86_64") && has_program("qemu-aarch64") &&
                        has_program("aarch64-linux-gnu-gcc");
  for (const auto& [first, count] : {std::pair<std::size_t, std::size_t>(0, 50), {50, all - 50}}) {
    write_every_feature(*this, first, count);
    must("ecbundle generate -o full.cpp features.c; ecbundle generate --standalone" + both +
         "-o alone.c features.c\n"
         "gcc -c features.c; $GCC -std=c++20 full.cpp features.o -lecbundle -o full\n"
         "gcc -std=c11" +
         strict + "alone.c features.o -o alone");
    std::vector<std::string> ways{"",
                                  "EC_ENABLE=cpu.x86_64_v2",
                                  "EC_ENABLE='CPU.avx512vl, ec::cpu.aes cpu.bmi2'",
                                  "EC_ENABLE=' , ' EC_DISABLE=cpu.sse4.1",
                                  "EC_ENABLE=cpu.x86-64-v3 EC_DISABLE=cpu.fma",
                                  "EC_ENABLE=nonsense"};
#ifdef __x86_64__
    for (const char* cpu :
         {"core2duo", "Nehalem", "Haswell", "Haswell,-xsave", "Opteron_G5", "max"}) {
      if (emulates && can_emulate("$GCC", cpu))
        ways.push_back(std::string("qemu-x86_64 -cpu ") + cpu);
    }
#endif
    for (const std::string& way : ways)
      CHECK_MESSAGE(must(way + " ./alone") == must(way + " ./full"), way);
  }
  if (!emulates) return;
  must("aarch64-linux-gnu-gcc -std=c11 -static -I$CPATH" + strict + "alone.c features.c -o arm");
  const auto on_arm = [&](const std::string& cpu) {
    const std::string flags = must("qemu-aarch64 -cpu " + cpu + " arm");
    std::vector<std::string> names;
    for (std::size_t i = 0; i < flags.size(); ++i) {
      if (flags[i] == '1') names.emplace_back(ec::detail::cpu_table[50 + i].name);
    }
    return test::joined(names);
  };
  CHECK(on_arm("cortex-a53") == "neon crc sha2 aes");
  CHECK(on_arm("max,sve-default-vector-length=32") == has(" f64mm sve_256 sme "));
}

TEST_CASE_FIXTURE(building, "a source for one architecture is left out of the other's section") {
  if (!has_program("aarch64-linux-gnu-gcc") || !has_program("x86_64-linux-gnu-gcc")) return;
  write("f.h",
        "#include <ec/annotations.h>\nEC_BUNDLE int f(int n);\nEC_VARIANT(f) int plain(int n);\n");
  write("x86.c",
        "#include <immintrin.h>\n#include \"f.h\"\n"
        "EC_VARIANT(f) EC_REQUIRES(ec::cpu.sse2) int wide(int n) { __m128i v = _mm_set1_epi32(n); "
        "return v[0]; }\n");
  write("arm.c",
        "#include <arm_neon.h>\n#include \"f.h\"\n"
        "EC_VARIANT(f) EC_REQUIRES(ec::cpu.neon) int neon(int n) { int32x2_t v = vdup_n_s32(n); "
        "return v[0]; }\n");
  const std::string generate = "ecbundle generate --standalone" + both + "-o d.c f.h x86.c arm.c";
  CHECK(shell(generate).err == "");
  const std::string symbols = "-gcc -I$CPATH -c d.c; nm -u d.o | grep -owE 'wide|neon'";
  CHECK(must("x86_64-linux-gnu" + symbols) == "wide\n");
  CHECK(must("aarch64-linux-gnu" + symbols) == "neon\n");
  // With no clause it is meant for both, so it may not be lost from one.
  must("sed -i 's/EC_REQUIRES(ec::cpu.neon)//' arm.c");
  CHECK(refusal(generate) == has("(for x86_64-linux-gnu)"));
  CHECK(refusal(generate + " --target x86_64-w64-mingw32") == has("have one architecture"));
  CHECK(refusal(generate + " --target mips-linux-gnu") ==
        has("'mips-linux-gnu' is not for x86_64 or aarch64"));
}

TEST_CASE_FIXTURE(building, "a header's switches still work once the file is made") {
  write("f.h", R"(
    #ifndef F_H
    #define F_H
    #include <ec/annotations.h>
    EC_BUNDLE int f(const int* n);
    EC_VARIANT(f) int plain(const int* n);
    /* #endif
    #endif */
    #ifdef NO_FAST  // "
    #elif !defined(OLD) \
       || OLD < 2
    EC_VARIANT(f) EC_REQUIRES(*n > 0) int fast(const int* n);
    #endif
    #ifndef NO_G
    EC_BUNDLE int g(void);
    EC_VARIANT(g) static inline int only(void) { return 0; }
    #endif
    #endif
  )");
  write("f.c",
        "int plain(const int* n) { return 1; }\nint f(const int*);\nint printf(const char*, ...);\n"
        "int main(void) { printf(\"%d%d\", f(&(int){1}), f(&(int){1})); }\n");
  write("fast.c", "int fast(const int* n) { return 2; }\n");
  must("ecbundle generate --standalone -o d.c f.h; gcc -w -c f.c fast.c");
  CHECK(must("gcc -DOLD=1" + strict + "d.c f.o fast.o; ./a.out") == "22");
  for (const std::string flags : {"-DNO_FAST", "-DOLD=2 -DNO_G"})
    CHECK(must("gcc " + flags + strict + "-O0 d.c f.o; ./a.out") == "11");
}

TEST_CASE_FIXTURE(building, "C++ keeps its namespaces, overloads, templates and moves") {
  write("f.hpp", R"(
    #pragma once
    #include <ec/annotations.h>
    #include <memory>
    #include <string>
    namespace a { inline namespace v1 {
    EC_BUNDLE std::string f(std::unique_ptr<int> p, const std::string& s);
    EC_BUNDLE int f(int x) noexcept;
    template <int N = 3> EC_VARIANT(f) EC_REQUIRES(x == N) int fixed(int x) noexcept { return -x; }
    } }
  )");
  write("f.cpp", R"(
    #include <cstdio>
    #include "f.hpp"
    namespace a { namespace detail {
    EC_VARIANT(f) std::string f(std::unique_ptr<int>, const std::string& s) { return s; }
    EC_VARIANT(f) EC_REQUIRES(p, text.empty()) std::string g(std::unique_ptr<int> p, const std::string& text) { return std::to_string(*p); }
    } }
    namespace b { EC_VARIANT(a::f) int g(int x) noexcept { return x; } }
    int main() { std::printf("%s %s %d %d", a::f(nullptr, "s").c_str(), a::f(std::unique_ptr<int>(new int(7)), "").c_str(), a::f(2), a::f(3)); }
  )");
  must(
      "ecbundle generate --werror --standalone -o d.cpp f.hpp f.cpp -- -std=c++11; $GCC -std=c++11 "
      "-c f.cpp");
  for (const std::string compiler : {"$GCC -std=c++11 -fno-exceptions", "$CLANG -std=c++20"})
    CHECK(must(compiler + strict + "d.cpp f.o; ./a.out") == "s 7 2 -3");
  CHECK(must("EC_DISABLE=detail::g,::a::fixed ./a.out") == "s  2 3");
  CHECK(must("EC_DISABLE=::detail::g,ixed ./a.out") == "s 7 2 -3");
}

TEST_CASE_FIXTURE(building, "what takes the runtime is an error that names it") {
  for (const auto& [variant, said] : std::initializer_list<std::pair<std::string, const char*>>{
           {"EC_REQUIRES(n > 1, ec::cores(2)) int g(int n);",
            "f.cpp:4:34: error: the clause 'ec::cores(2)' of variant 'g'"},
           {"EC_REQUIRES(ec::setting(\"s\") == \"a\") int g(int n);",
            "the clause 'ec::setting(\"s\") == \"a\"'"},
           {"EC_REQUIRES(n > 1 || setting(\"s\").empty()) int g(int n);",
            "the clause 'n > 1 || setting("},
           {"EC_MAY_DECLINE int g(int n);", "'g' has EC_MAY_DECLINE"},
           {"int g(ec::context&, int n);", "'g' takes an ec::context"},
           {"EC_REQUIRES(n > 1 || cpu.avx2) int g(int n); EC_STRATEGY(f) const char* s(int);",
            "'s' is an EC_STRATEGY"}}) {
    write("f.cpp",
          "#include <ec/bundle.hpp>\nusing namespace ec;\nEC_BUNDLE int f(int n); EC_VARIANT(f) "
          "int h(int n);\nEC_VARIANT(f) " +
              variant);
    const std::string complaint = refusal("ecbundle generate --standalone -o d.cpp f.cpp");
    CHECK(complaint == has(said));
    CHECK(complaint.find("error:") == complaint.rfind("error:"));
  }
  write("f.cpp",
        "#include <ec/annotations.h>\nEC_BUNDLE int f(int n); EC_VARIANT(f) EC_REQUIRES(n > 0) int "
        "h(int n);");
  CHECK(refusal("ecbundle generate --standalone -o d.cpp f.cpp") ==
        has("add an unconditional variant"));
  CHECK(refusal("ecbundle generate --standalone -o d.c f.cpp") == has("'f' has C++ linkage"));
  CHECK(refusal("ecbundle generate --target aarch64-linux-gnu f.cpp", 2) == has("--standalone"));
  CHECK(!exists(path() / "d.cpp"));
}

TEST_CASE_FIXTURE(library,
                  "--check writes nothing, and minds annotations but not bodies or places") {
  const std::string generate = "ecbundle generate --standalone -o d.c lib.h lib.c";
  CHECK(refusal(generate + " --check") == has("d.c: error: no such file"));
  must(generate + "; sed -i 's/return 1;/\\n\\nreturn 2;/' lib.c; sed -i 's/$/\\r/' d.c; " +
       generate + " --check");
  must(
      "mkdir moved; cp lib.? d.c moved; ecbundle generate --check --standalone -o moved/d.c "
      "$PWD/moved/lib.c moved/lib.h");
  const std::string before = read("d.c");
  CHECK(refusal("sed -i 's/size > 4/size > 5/' lib.c; " + generate + " --check --depfile d.d") ==
        has("this is not what ecbundle would write"));
  CHECK(read("d.c") == before);
  CHECK(!exists(path() / "d.d"));
}
