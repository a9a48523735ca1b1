// A standalone file chooses as the full runtime does.
#include <random>
#include <set>

#include "tests/bundler/building.hpp"

using test::building;
using test::has;
using test::strict;

namespace {

class maker {
 public:
  std::size_t below(std::size_t n) { return random_() % n; }
  std::string one_of(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::string feature() {
    return one_of({"sse2", "ssse3", "sse4_2", "popcnt", "avx", "avx2", "fma", "aes", "bmi2",
                   "avx512f", "x86_64_v2", "x86_64_v3", "neon", "crc", "sve"});
  }

  /// Those that are not `harmless` read memory or compare reals, so their wrapper is a chain.
  std::string condition(int depth, bool harmless) {
    switch (below(depth == 0 ? 5 : 8)) {
      case 0:
      case 1: return "ec::cpu." + feature();
      case 2: return compared(one_of({"n", "n % 4", "(n & 6)"}), {"0", "2", "4"});
      case 3: return compared("i", {"-2", "0", "3"});
      case 4: return harmless ? "flag" : compared(one_of({"*x", "*x * 2"}), {"0", "0.5", "i"});
      case 5: return "!(" + condition(depth - 1, harmless) + ")";
      default: {
        std::string text = "(" + condition(depth - 1, harmless);
        text += one_of({" && ", " || "});
        return text + condition(depth - 1, harmless) + ")";
      }
    }
  }

  std::string variable(const std::string& name, bool features, bool variants) {
    std::string list;
    for (std::size_t items = below(2) * below(features ? 5 : 40); items > 0; --items) {
      const std::string bundle = std::to_string(below(30));
      list += features && (!variants || below(4) == 0)
                  ? "cpu." + feature()
                  : "v" + bundle + "_" + std::to_string(below(4));
      list += one_of({",", " ", " , "});
    }
    return name + "=" + list;
  }

 private:
  std::string compared(const std::string& left, std::initializer_list<const char*> rights) {
    const std::string op = one_of({" < ", " <= ", " == ", " != ", " >= ", " > "});
    return left + op + one_of(rights);
  }

  std::mt19937_64 random_{std::stoul(test::given("SEED"))};
};

std::string random_library(maker& make) {
  const std::string parameters = "(int i, unsigned long n, const double* x, _Bool flag)";
  std::string code = "#include <ec/annotations.h>\nint printf(const char*, ...);\n";
  std::string all;
  for (int b = 0; b < 30; ++b) {
    const std::string name = "f" + std::to_string(b);
    code += "EC_BUNDLE int " + name + parameters + ";\n";
    all += name + ", ";
    // The first has more variants than a chain has room for.
    for (std::size_t v = b == 0 ? 40 : 1 + make.below(7); v-- > 0;) {
      code += "EC_VARIANT(" + name + ") EC_RANK(" + (make.below(5) == 0 && b != 0 ? "1)" : "0)");
      for (std::size_t c = v == 0 ? 0 : b == 0 ? 3 : make.below(3); c > 0; --c)
        code += " EC_REQUIRES(" + make.condition(static_cast<int>(make.below(3)), b % 2 == 1) + ")";
      code += " int v" + name.substr(1) + "_" + std::to_string(v) + parameters + " { return " +
              std::to_string(v) + "; }\n";
    }
  }
  return code + "int (*const all[])" + parameters + " = {" + all + R"(};
    int main(void) {
      const double reals[] = {-2, 0.25, 1, __builtin_nan("")};
      for (int b = 0; b < 30; ++b, printf("\n"))
        for (int at = 0; at < 7 * 7 * 4 * 2; ++at)
          printf("%d ", all[b](at % 7 - 3, at / 7 % 7, &reals[at / 49 % 4], at / 196));
    })";
}

}  // namespace

TEST_CASE_FIXTURE(building, "random bundles, under random variables") {
  maker make;
  write("random.c", random_library(make));
  must(
      "ecbundle generate -o full.cpp random.c & ecbundle generate --standalone -o alone.c "
      "random.c; wait $!\n"
      "gcc -w -c random.c; $GCC -std=c++20 -w full.cpp random.o -lecbundle -o full & gcc -w -O1 "
      "alone.c random.o -o alone; wait $!");
  CHECK(read("alone.c") == has("ec_open &"));
  CHECK(read("alone.c") == has("_slots[4]"));
  std::set<std::string> outcomes;
  for (int round = 0; round < 100; ++round) {
    const std::vector<std::string> variables{make.variable("EC_ENABLE", true, false),
                                             make.variable("EC_DISABLE", round % 2 == 0, true),
                                             make.variable("EC_PREFER", false, true)};
    const std::string chosen = must("./alone", variables);
    CHECK_MESSAGE((chosen == must("./full", variables)), test::joined(variables));
    outcomes.insert(chosen);
  }
  CHECK(outcomes.size() > 50);
}

TEST_CASE_FIXTURE(building,
                  "a plan that is built in is followed as a stored one is, on its own CPU") {
  write("k.h", R"(
    #include <ec/annotations.h>
    #ifdef __cplusplus
    extern "C" {
    #endif
    EC_BUNDLE EC_METRIC(n) int table(const unsigned char* v, unsigned n);
    EC_BUNDLE EC_METRIC(n) EC_PLAN_KEY(n % 2) int keyed(const unsigned char* v, unsigned n);
    #ifdef __cplusplus
    }
    #endif
  )");
  write("k.c", R"(
    #include "k.h"
    char ran;
    static int spin(char name, unsigned turns) { for (volatile unsigned i = 0; i < turns; ++i) {} ran = name; return 0; }
    #define VARIANTS(bundle, clause, odd) \
      EC_VARIANT(bundle) EC_RANK(3) EC_REQUIRES(n > 2) int bundle##_wrong(const unsigned char* v, unsigned n) { return spin('w', 0) + 1; } \
      EC_VARIANT(bundle) EC_RANK(2) EC_REQUIRES(clause) int bundle##_flat(const unsigned char* v, unsigned n) { return spin('f', 1000); } \
      EC_VARIANT(bundle) EC_RANK(1) int bundle##_steep(const unsigned char* v, unsigned n) { return spin('s', n * (odd && n % 2 ? 1 : 40)); }
    VARIANTS(table, n != 100, 0)
    VARIANTS(keyed, n == 0 || v[0] < 999, 1)
  )");
  write("main.c", R"(
    #include <stdio.h>
    #include "k.h"
    extern char ran;
    int main(void) {
      static const unsigned char v[1];
      for (unsigned n = 0; n < 600; ++n) table(v, n), putchar(ran);
      for (unsigned n = 0; n < 600; ++n) keyed(v, n), putchar(ran);
    }
  )");
  must(
      "ecbundle generate -o full.cpp k.h k.c; gcc -w -fPIC -c k.c main.c\n"
      "$GCC -std=c++20 -fPIC -shared full.cpp k.o -lecbundle -o libk.so; gcc main.o ./libk.so -o "
      "full");
  CHECK(shell("EC_PLAN=plan.json ecbundle plan ./libk.so --max-metric 256 --patience 0 --beta 25")
            .out == has("table_wrong"));
  const std::string build =
      "ecbundle generate --werror --standalone --plan plan.json -o alone.c k.h k.c\ngcc -std=c11" +
      strict + "-Wno-type-limits alone.c k.o main.o -o alone; ";
  const std::string planned = must(build + "./alone");
  CHECK(planned == must("EC_PLAN=plan.json ./full"));
  CHECK(planned.substr(0, 600) == has("sssf"));
  CHECK(planned.find('w') == std::string::npos);
  for (const std::string variables :
       {"EC_PREFER=table_flat,keyed_steep,keyed_wrong ", "EC_DISABLE=table_flat,keyed_flat "})
    CHECK(must(variables + "./alone") == must(variables + "EC_PLAN=plan.json ./full"));

  CHECK(must(R"(sed -i -E 's/("cpu": "(MIDR 0x)?)/\11/' plan.json; )" + build + "./alone") ==
        must("EC_PLAN=off ./full"));
  CHECK(refusal("sed -i 's/EC_METRIC(n) int/EC_METRIC(n * 2) int/' k.h; " + build) ==
        has("its metric or its key has changed"));
  CHECK(refusal("echo '{}' > plan.json; " + build) == has("plan.json: it is not a plan file"));
}
