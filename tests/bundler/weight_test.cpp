// What the full runtime asks of a build, and of a program.
#include "tests/bundler/building.hpp"

using test::building;
using test::has;
using test::strict;

namespace {

struct program : building {
  program() {
    write("k.cpp", R"(
      #include <cstdio>
      #include <ec/bundle.hpp>
      #include <random>
      #include <string>
      EC_BUNDLE EC_METRIC(n) std::string f(int n);
      EC_VARIANT(f) EC_REQUIRES(n > 0) std::string some(int n) { return "some" + std::to_string(n); }
      EC_VARIANT(f) EC_REQUIRES(n > 9, ec::cores(1)) std::string many([[maybe_unused]] int n) { return "many"; }
      EC_ADAPTER(f) int any(std::size_t size, std::mt19937_64&);
      #ifdef DECLINES
      EC_VARIANT(f) EC_MAY_DECLINE std::string shy(int) { return ""; }
      #endif
    )");
    write("main.cpp", R"(
      #include <cstdio>
      #include <cstdlib>
      #include <ec/errors.hpp>
      #include <string>
      std::string f(int n);
      int main(int, char** words) {
        try { f(0); } catch (const ec::no_variant&) { std::puts("none"); }
        std::puts(f(std::atoi(words[1])).c_str());
      }
    )");
  }
};

}  // namespace

TEST_CASE_FIXTURE(
    program, "wrappers need exceptions only if a variant may decline, and hwloc only for cores") {
  must("ecbundle generate -o g.cpp k.cpp; $GCC -std=c++20 -fno-exceptions" + strict +
       "-O0 -c g.cpp &\n"
       "$GCC -std=c++20 -c k.cpp main.cpp; wait $!; $GCC g.o k.o main.o -lecbundle");
  CHECK(must("./a.out 1; ./a.out 10") == "none\nsome1\nnone\nmany\n");
  CHECK(must("LD_DEBUG=files ./a.out 1 2>&1").find("hwloc") == std::string::npos);
  CHECK(must("LD_DEBUG=files ./a.out 10 2>&1") == has("libhwloc"));
  CHECK(refusal("ecbundle generate -o g.cpp k.cpp -- -DDECLINES; $GCC -std=c++20 -fno-exceptions "
                "-fsyntax-only g.cpp") ==
        has("a variant may decline, so this file needs -fexceptions"));
}

TEST_CASE_FIXTURE(program, "with --details, an edit to a body changes only those") {
  const std::string generate =
      "ecbundle generate -o g.cpp --details d.cpp --stamp s --depfile g.d k.cpp";
  must(generate);
  const std::string wrappers = read("g.cpp");
  const std::string details = read("d.cpp");
  must(R"(sed -i 's/return "some"/\n\nreturn "few"/' k.cpp; )" + generate);
  CHECK(read("g.cpp") == wrappers);
  CHECK(read("d.cpp") != details);
  CHECK(read("g.d").starts_with("s:"));
  CHECK(must("$GCC -std=c++20 -c g.cpp & $GCC -std=c++20 -c d.cpp k.cpp main.cpp; wait $!\n"
             "$GCC g.o d.o k.o main.o -lecbundle; EC_TRACE=1 ./a.out 1 2>&1") ==
        has("n > 9 is false (k.cpp:10)"));
  CHECK(refusal("ecbundle generate -o g.cpp --details ./g.cpp k.cpp") ==
        has("named for two outputs"));
}
