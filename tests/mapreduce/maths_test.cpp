// The functions against the C library's long doubles, and each level against the others.
#include <ec/detail/graph/vector_maths.hpp>
#include <random>

#include "base/cpu_levels.hpp"
#include "tests/support/check.hpp"

namespace {

using namespace ec::detail;
using graph::op;

struct function {
  const char* name;
  op code;
  long double (*exact)(long double, long double);
  /// As the manual states it.
  double ulps;
};

#define UNARY(name, ulps) \
  {#name, op::name, [](long double x, long double) { return std::name(x); }, ulps}
const std::initializer_list<function> functions{UNARY(exp, 1),
                                                UNARY(expm1, 1),
                                                UNARY(log, 3.5),
                                                UNARY(log1p, 1),
                                                UNARY(sin, 1),
                                                UNARY(cos, 1),
                                                UNARY(tan, 1),
                                                UNARY(tanh, 1.5),
                                                UNARY(erf, 2.5),
                                                UNARY(erfc, 6),
                                                UNARY(floor, 0),
                                                UNARY(ceil, 0),
                                                UNARY(round, 0),
                                                UNARY(rint, 0),
                                                {"pow", op::pow, powl, 1},
                                                {"atan2", op::atan2, atan2l, 1.5}};

/// Special numbers, numbers of every size, and many where the functions change most.
template <class T>
std::vector<T> arguments(std::mt19937_64& random) {
  using limits = std::numeric_limits<T>;
  std::vector<T> all{0,
                     1,
                     0.5,
                     2.5,
                     limits::infinity(),
                     limits::quiet_NaN(),
                     limits::denorm_min(),
                     limits::min(),
                     limits::max()};
  for (std::size_t i = 0, count = all.size(); i < count; ++i) all.push_back(-all[i]);
  const int exponents = limits::max_exponent + limits::digits;
  while (all.size() < (std::getenv("THOROUGH") != nullptr ? 1 << 22 : 1 << 14)) {
    const auto unit = static_cast<T>(std::uniform_real_distribution(-1.0, 1.0)(random));
    const std::array<T, 5> choices{
        std::ldexp(unit,
                   static_cast<int>(random() % static_cast<unsigned>(2 * exponents)) - exponents),
        unit * 2, unit * 7, unit * 30, unit * 760};
    all.push_back(choices.at(all.size() % 5));
  }
  return all;
}

template <class T>
double ulps_between(T made, long double exact) {
  const auto rounded = static_cast<T>(exact);
  if (std::isnan(made) || std::isnan(rounded))
    return std::isnan(made) == std::isnan(rounded) ? 0 : INFINITY;
  if (std::isinf(made) || std::isinf(rounded) || exact == 0)
    return made == rounded && std::signbit(made) == std::signbit(rounded) ? 0 : INFINITY;
  const int exponent = std::max(std::ilogb(exact) + 1, std::numeric_limits<T>::min_exponent);
  return static_cast<double>(
      std::ldexp(std::abs(made - exact), std::numeric_limits<T>::digits - exponent));
}

TEST_CASE_TEMPLATE("each function keeps to its bound, and has the same bits at every level", T,
                   float, double) {
  std::mt19937_64 random(SEED);
  const std::vector<T> x = arguments<T>(random);
  std::vector<T> y = arguments<T>(random);
  std::shuffle(y.begin() + 9, y.end(), random);
  for (const function& each : functions) {
    INFO(std::string(each.name));
    std::vector<T> single = x;
    for (std::size_t i = 0; i < x.size(); i += 16 / sizeof(T))
      graph::maths_at<T>(cpu_level::plain)[each.code](&single[i], &y[i]);
    std::pair<double, T> worst{};
    for (std::size_t i = 0; i < x.size(); ++i)
      worst = std::max(worst, {ulps_between(single[i], each.exact(x[i], y[i])), x[i]});
    INFO("at ", worst.second);
    CHECK(worst.first <= each.ulps);
    for (const level_info& level : cpu_levels) {
      if (graph::vector_maths[static_cast<std::size_t>(level.level)] == nullptr ||
          level.level > widest_level())
        continue;
      std::vector<T> packed = x;
      for (std::size_t i = 0; i < x.size(); i += graph::maths_lanes)
        graph::maths_at<T>(level.level)[each.code](&packed[i], &y[i]);
      CHECK(std::ranges::equal(packed, single, [](T a, T b) {
        return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
      }));
    }
  }
}

}  // namespace
