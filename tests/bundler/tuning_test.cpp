// EC_TUNE: its variants, their race, and leaving out the losers.
#include "tests/bundler/building.hpp"

using test::has;

namespace {

struct tuner : test::building {
  tuner() {
    write("lib.hpp", R"(
      #pragma once
      #include <ec/annotations.h>
      #include <chrono>
      inline void spin(int us) {
        for (auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(us); std::chrono::steady_clock::now() < end;) {}
      }
      EC_BUNDLE EC_METRIC(width) int blur(int width);
      EC_VARIANT(blur) EC_REFERENCE inline int plain(int width) { return spin(300), width; }
      template <int Tile, int Unroll> EC_VARIANT(blur) EC_TUNE(Tile, 16, 1 << 5, 8) EC_TUNE(Unroll, 1, 2, 4) EC_REQUIRES(width >= Tile)
      int tiled(int width) {
        if (Tile == 8 && Unroll == 2) return 0;
        return spin(Tile == 8 && Unroll == 4 ? 10 : 100), width;
      }
    )");
    write("main.cpp", R"(
      #include <cstdio>
      #include <ec/introspect.hpp>
      #include "lib.hpp"
      int main() { for (int width : {100, 8, 1}) std::printf("%s;", ec::bundle_of<blur>().select(width).name().c_str()); }
    )");
    write("inputs.cpp", "#include \"lib.hpp\"\nEC_ADAPTER(blur) int any(int n) { return n; }\n");
  }

  void build(const std::string& options = "") const {
    must("ecbundle generate --werror -o made.cpp lib.hpp inputs.cpp " + options +
         "; $GCC -std=c++20 -fPIC -shared -o lib.so made.cpp inputs.cpp -lecbundle; $GCC "
         "-std=c++20 main.cpp ./lib.so -lecbundle");
  }
};

}  // namespace

TEST_CASE_FIXTURE(tuner, "combinations rank as listed, are raced, and can be left out") {
  build();
  CHECK(variants_in("made.cpp") ==
        "tiled<16, 1> tiled<16, 2> tiled<16, 4> tiled<1 << 5, 1> tiled<1 << 5, 2> tiled<1 << 5, 4> "
        "tiled<8, 1> tiled<8, 2> tiled<8, 4> plain");
  CHECK(must("./a.out") == "tiled<16, 1>;tiled<8, 1>;plain;");
  CHECK(must("./a.out 2>&1", {"EC_PREFER=tiled<8, 4>"}) == "tiled<8, 4>;tiled<8, 4>;plain;");
  CHECK(must("./a.out 2>&1", {"EC_DISABLE=tiled"}) == "plain;plain;plain;");

  const std::vector<std::string> plan{"EC_PLAN=plan.json"};
  const test::finished planned =
      shell("ecbundle plan --max-metric 300 --patience 0 ./lib.so", plan);
  CHECK(planned.status == 1);
  CHECK(planned.out == has("REJECTED: wrong"));
  CHECK(planned.out == has("other combinations are faster"));
  CHECK(must("./a.out 2>&1", plan) == "tiled<8, 4>;tiled<8, 4>;plain;");
  CHECK(shell("ecbundle plan --max-metric 300 --patience 0 ./lib.so", plan).out ==
        has("up to date"));

  build("--plan plan.json");
  CHECK(variants_in("made.cpp") == "tiled<8, 4> plain");
  CHECK(must("./a.out 2>&1", plan) == "tiled<8, 4>;tiled<8, 4>;plain;");
}

TEST_CASE_FIXTURE(test::building,
                  "a source file may have a tuned template, if it instantiates it") {
  const std::string source = R"(
    #include <ec/annotations.h>
    EC_BUNDLE int f(int n);
    constexpr int last = 2;
    template <int By> EC_VARIANT(f) EC_TUNE(By, 3, last) EC_REQUIRES(n > By) int times(int n) { return n * By; }
    EC_VARIANT(f) int none(int) { return 0; }
    int main() { return f(4) == 12 && f(3) == 6 && f(2) == 0 ? 0 : 1; }
  )";
  write("a.cpp", source);
  CHECK(refusal("ecbundle generate a.cpp") == has("or instantiate each combination there"));
  write("a.cpp", source + "template int times<3>(int);\ntemplate int times<2>(int);\n");
  CHECK(
      shell(
          "ecbundle generate -o made.cpp a.cpp; $GCC -std=c++20 a.cpp made.cpp -lecbundle; ./a.out")
          .status == 0);
  CHECK(refusal("ecbundle generate --standalone a.cpp") == has("in a header"));
}

TEST_CASE_FIXTURE(test::building,
                  "templates, members, overloads, clones and standalone files can be tuned") {
  write("lib.hpp", R"(
    #pragma once
    #include <ec/annotations.h>
    namespace lib {
    inline constexpr int usual = 4;
    template <class T> EC_BUNDLE EC_INSTANCES(generic<int>) T generic(T n);
    template <class T, int Step> EC_VARIANT(generic) EC_TUNE(Step, 2 + 2, 1) EC_REQUIRES(n % Step == 0) T stepped([[maybe_unused]] T n) { return Step; }
    template <class T> EC_VARIANT(generic) T none(T) { return 0; }
    EC_BUNDLE int overloaded(int n);
    EC_BUNDLE int overloaded(double n);
    template <int By, class Wide, class T> EC_VARIANT(overloaded) EC_TUNE(By, usual, -1) EC_TUNE(Wide, short, long) EC_TARGETS(sse2, neon)
    int scaled(T n) { return int(n) * By + int(sizeof(Wide)); }
    class object {
     public:
      EC_BUNDLE int member() const;
     private:
      template <bool Twice> EC_VARIANT(member) EC_TUNE(Twice, true, false) EC_REQUIRES(!Twice || n_ > 5) int times() const { return Twice ? 2 * n_ : n_; }
      int n_ = 3;
    };
    }
  )");
  write("main.cpp", R"(
    #include <cstdio>
    #include "made.hpp"
    #include "lib.hpp"
    int main() {
      using namespace lib;
      std::printf("%d %d %ld %ld %d %d %d", generic(8), generic(3), generic(8L), generic(3L), overloaded(2), overloaded(1.5), object().member());
    }
  )");
  for (const std::string mode : {"", "--standalone"}) {
    must("ecbundle generate --werror -o made.cpp --header made.hpp lib.hpp " + mode);
    for (const std::string compiler : {"$GCC", "$CLANG"})
      CHECK(must(compiler + " -std=c++20 main.cpp made.cpp -lecbundle; ./a.out") ==
            "4 1 4 1 10 6 3");
  }
}
