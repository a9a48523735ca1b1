// Every variant of a loop gives the original's bits, and raises its floating-point flags.
#include <cfenv>
#include <cmath>

#include "tests/loops/toolchain.hpp"
#include "tests/support/check.hpp"

namespace {

using namespace test;
using affine = void(double* values, const double* divisors, double factor, int count);

const std::string text = R"(
  void affine(double* a, const double* b, double k, int n) {
    for (int i = 0; i < n; ++i) a[i] = a[i] * k - 1 / b[i];
  })";
constexpr int count = 100'000;
constexpr int exceptional = FE_ALL_EXCEPT & ~FE_INEXACT;

void check_flags(const std::string& offload) {
  const library loaded(text, {"-O2", "-ffp-contract=off", "-mllvm", "-ec-loops-targets=plain"});
  const only_offload forced(offload);
  const tally seen;
  const auto run_with = [&](double value, double divisor, double factor) {
    std::vector<double> values(count, 1);
    std::vector<double> divisors(count, 1);
    values.back() = value;
    divisors.back() = divisor;
    loaded.get<affine>("affine")(values.data(), divisors.data(), factor, count);
    return std::fetestexcept(exceptional);
  };
  const std::tuple<double, double, double, int> cases[] = {{3, 3, 0.1, 0},
                                                           {NAN, INFINITY, 2, 0},
                                                           {1e300, 1, 1e10, FE_OVERFLOW},
                                                           {1e-300, 1, 1e-30, FE_UNDERFLOW},
                                                           {1, 0, 1, FE_DIVBYZERO},
                                                           {INFINITY, 1, 0, FE_INVALID}};
  for (const auto& [value, divisor, factor, flags] : cases) {
    std::feclearexcept(FE_ALL_EXCEPT);
    CHECK(run_with(value, divisor, factor) == flags);
    // A flag that is raised already keeps no variant from running.
    CHECK(run_with(value, divisor, factor) == flags);
    CHECK(seen.last == "loop_" + offload);
  }
}

}  // namespace

TEST_CASE("flags that are raised on workers reach the caller") { check_flags("threads"); }

TEST_CASE("and so do those of a loop that a device could take" * doctest::test_suite("device")) {
  check_flags("opencl");
}

TEST_CASE("a device takes a loop only if it rounds as the original does" *
          doctest::test_suite("device")) {
  std::vector<std::pair<words, bool>> builds{{{"-ffp-contract=off"}, true},
                                             {{"-ffp-contract=on"}, true},
                                             {{"-ffast-math", "-mno-daz-ftz"}, false}};
#ifdef __x86_64__
  builds.push_back({{"-ffp-contract=fast"}, true});
  if (__builtin_cpu_supports("fma")) {
    builds.push_back({{"-ffp-contract=on", "-mfma"}, true});
    builds.push_back({{"-ffp-contract=fast", "-mfma"}, false});
  }
#endif
  for (auto [flags, is_taken] : builds) {
    INFO(flags.front(), " ", flags.back());
    flags.emplace_back("-O2");
    const auto results = [&](bool plain) {
      std::vector<double> values(count, 10);
      const std::vector<double> ones(count, 1);
      library(text, flags, plain).get<affine>("affine")(values.data(), ones.data(), 0.1, count);
      return values;
    };
    const only_offload forced("opencl");
    const tally seen;
    CHECK((results(false) == results(true)));
    CHECK((seen.last == "loop_opencl") == is_taken);
  }
}
