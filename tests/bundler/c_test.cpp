// Bundles, variants and clauses in C, behind the full runtime and in a standalone file.
#include "tests/bundler/building.hpp"

using test::building;
using test::has;
using test::strict;

namespace {

/// C and C++ have two types for `phasor`, and two spellings for the rest.
struct mixed : building {
  mixed() {
    write("mix.h", R"(
      #ifndef MIX_H
      #define MIX_H
      #include <ec/annotations.h>
      #include <stdbool.h>
      #include <stddef.h>
      #include <stdint.h>
      #ifdef __cplusplus
      #include <complex>
      typedef std::complex<float> phasor;
      #else
      typedef float _Complex phasor;
      #endif
      #if defined(__cplusplus) && !defined(UNGUARDED)
      extern "C" {
      #endif
      struct shape { size_t width; enum { tall, wide } kind; };
      static inline bool is_odd(size_t n) { return n % 2 == 1; }
      EC_BUNDLE const char* mix(const struct shape* s, phasor* z, const uint32_t key[8], bool flag,
                                int (*then)(int));
      EC_VARIANT(mix) EC_REQUIRES(s == NULL) EC_RANK(9)
      static inline const char* mix_inline(const struct shape* s, phasor* z, const uint32_t key[8],
                                           bool flag, int (*then)(int)) {
        return s || z || key || flag || then ? "inline" : "";
      }
      EC_VARIANT(mix) EC_REQUIRES(flag) EC_RANK(2)
      const char* mix_declared(const struct shape* s, phasor* z, const uint32_t key[8], bool flag,
                               int (*then)(int));
      #if defined(__cplusplus) && !defined(UNGUARDED)
      }
      #endif
      #endif
    )");
    write("mix.c", R"(
      #include "mix.h"
      #define REST phasor* restrict z, const uint32_t key[8], bool flag, int (*then)(int)
      #define NAMED(text) { void* any = z; phasor* class = any; return s && class && key && then && flag + 1 ? text : ""; }
      static const short least = 4;
      enum { most = 9 };
      EC_VARIANT(mix) const char* mix_plain(const struct shape* s, REST) NAMED("plain")
      EC_VARIANT(mix) EC_REQUIRES(s && (int)s->width >= least, s->width <= most)
      const char* mix_middling(const struct shape* s, REST) NAMED("middling")
      EC_VARIANT(mix) EC_REQUIRES(s && (int)s->width >= least, s->width <= most && is_odd(s->width))
      const char* mix_odd(const struct shape* s, REST) NAMED("odd")
      const char* mix_declared(const struct shape* s, REST) NAMED("declared")
    )");
    write("main.c", R"(
      #include <stdio.h>
      #include <stdlib.h>
      #include "mix.h"
      int main(void) {
        const uint32_t key[8] = {0};
        phasor z = 0;
        for (struct shape s = {3, wide}; s.width < 6; ++s.width) printf("%s ", mix(&s, &z, key, false, abs));
        const struct shape s = {5, tall};
        printf("%s %s", mix(&s, &z, key, true, abs), mix(NULL, &z, key, true, abs));
      }
    )");
  }
};

constexpr const char* all_five = "plain middling odd declared inline";

}  // namespace

TEST_CASE_FIXTURE(mixed, "C sources are read as C, whether or not their header says extern \"C\"") {
  must("gcc -std=c11 -c mix.c main.c");
  for (const std::string guard : {"-UUNGUARDED", "-DUNGUARDED"}) {
    INFO(guard);
    CHECK(must("ecbundle generate --werror -o full.cpp mix.h mix.c -- " + guard +
               "\n$GCC -std=c++20 " + guard + strict +
               "-O0 full.cpp mix.o main.o -lecbundle && ./a.out") == all_five);
    CHECK(must("ecbundle generate --werror --standalone -o alone.cpp mix.h mix.c -- -std=c++11 " +
               guard + "\n$GCC -std=c++11 -fno-exceptions " + guard + strict +
               "-c alone.cpp; gcc alone.o mix.o main.o && ./a.out") == all_five);
  }
  CHECK(must("ecbundle generate --werror --standalone -o alone.c mix.h mix.c -- -std=c11\ngcc "
             "-std=c11" +
             strict + "alone.c mix.o main.o && ./a.out") == all_five);
}

TEST_CASE_FIXTURE(building,
                  "a bundle may be in a C source, with any of C's types and any class of clause") {
  write("f.c", R"(
    #include <ec/annotations.h>
    #include <stdio.h>
    #define PARAMETERS int n, const float _Complex* restrict v, _Bool exact
    EC_BUNDLE int f(PARAMETERS);
    EC_VARIANT(f) int plain(PARAMETERS) { return 0; }
    EC_VARIANT(f) EC_REQUIRES(n > 1 && !exact) int some(PARAMETERS) { return 1; }
    EC_VARIANT(f) EC_REQUIRES(n > 9, !exact, ::ec::cpu.sse2 || ec::cpu.neon) int many(PARAMETERS) { return 2; }
    #ifdef FULL
    EC_VARIANT(f) EC_REQUIRES(n > 99 && ec::cores(2)) EC_RANK(1) int threads(PARAMETERS) { return 3; }
    EC_VARIANT(f) EC_REQUIRES(ec::setting("s") == "on", n == 0) int set(PARAMETERS) { return 4; }
    EC_VARIANT(f) EC_REQUIRES(ec::resource("dma")) EC_RANK(2) int absent(PARAMETERS) { return 5; }
    #endif
    int main(void) { printf("%d%d%d%d%d", f(0, 0, 0), f(2, 0, 0), f(10, 0, 0), f(10, 0, 1), f(100, 0, 0)); }
  )");
  CHECK(must("ecbundle generate -o g.cpp f.c -- -DFULL; gcc -DFULL -w -c f.c\n"
             "$GCC -std=c++20 g.cpp f.o -lecbundle; EC_SET=s=on HWLOC_SYNTHETIC=pu:2 ./a.out") ==
        "41203");
  CHECK(must("ecbundle generate --standalone -o g.c f.c; gcc -w g.c f.c; ./a.out") == "01202");
}

TEST_CASE_FIXTURE(building,
                  "a C variant requires what its file is compiled for, wherever it is annotated") {
  write("k.h",
        "#include <ec/annotations.h>\nEC_BUNDLE int k(int x);\n"
        "EC_VARIANT(k) int k_plain(int x);\nEC_VARIANT(k) int k_wide(int x);\n");
  write("plain.c", "#include \"k.h\"\nint k_plain(int x) { return x; }\n");
  write("wide.c", "#include \"k.h\"\nint k_wide(int x) { return x; }\n");
#ifdef __x86_64__
  const std::string flag = "-mavx2";
  const std::string feature = "avx2";
#else
  const std::string flag = "-march=armv8-a+crc";
  const std::string feature = "crc";
#endif
  write("compile_commands.json",
        "[" + entry("plain.c", "", "cc") + "," + entry("wide.c", flag, "cc") + "]");
  CHECK(must("ecbundle generate -o g.cpp k.h plain.c wide.c; cat g.cpp") ==
        has("k_wide: ec::cpu." + feature));
  CHECK(must("ecbundle generate --standalone k.h plain.c wide.c") ==
        has("k_wide\", ec_has(EC_CPU_" + feature));
}

TEST_CASE_FIXTURE(building, "a header with annotations needs no other, in C11 or C++11") {
  write("f.h",
        "#include \"annotations.h\"\nEC_BUNDLE EC_METRIC(n) int f(int n);\n"
        "EC_VARIANT(f) EC_REQUIRES(n > 0, ec::cpu.avx2) EC_RANK(1) int g(int n);\n");
  must(
      "cp $CPATH/ec/annotations.h .; unset CPATH; for cc in gcc $CLANG_C; do\n"
      "$cc -std=c11 -fsyntax-only -xc" +
      strict + "f.h; $cc -std=c++11 -fsyntax-only -xc++" + strict + "f.h; done");
  CHECK(refusal("ecbundle generate -o f.c f.h") == has("give --standalone"));
}
