#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <ec/introspect.hpp>
#include <ec/lib/sort.hpp>
#include <random>
#include <set>

#include "tests/support/check.hpp"

namespace {

template <class T>
using bits_of = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// The documented order, written without the library's bit tricks.
template <class T>
bool before(T a, T b) {
  if (std::isnan(a) || std::isnan(b)) return !std::isnan(a);
  return a < b || (a == b && std::signbit(a) && !std::signbit(b));
}

/// A hash of the values' bits that does not depend on their order.
template <class T>
std::uint64_t fingerprint(const std::vector<T>& values) {
  std::uint64_t sum = 0;
  for (const T value : values) {
    std::uint64_t mixed =
        (std::bit_cast<bits_of<T>>(value) + std::uint64_t{1}) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 32)) * 0xbf58476d1ce4e5b9U;
    sum += mixed ^ (mixed >> 29);
  }
  return sum;
}

enum class shape : std::uint8_t { random_bits, extremes, constant, ascending, descending };

template <class T>
std::vector<T> make(std::size_t size, shape kind, std::mt19937_64& random) {
  using limits = std::numeric_limits<T>;
  const std::array<T, 9> extremes{limits::lowest(),
                                  limits::max(),
                                  limits::infinity(),
                                  -limits::infinity(),
                                  limits::quiet_NaN(),
                                  -limits::quiet_NaN(),
                                  T{0},
                                  -T{0},
                                  limits::denorm_min()};
  std::vector<T> values(size);
  for (std::size_t i = 0; i < size; ++i) {
    switch (kind) {
      case shape::random_bits:
        values[i] = std::bit_cast<T>(static_cast<bits_of<T>>(random()));
        break;
      case shape::extremes: values[i] = extremes[random() % extremes.size()]; break;
      case shape::constant: values[i] = limits::lowest(); break;
      case shape::ascending: values[i] = static_cast<T>(i); break;
      case shape::descending: values[i] = -static_cast<T>(i); break;
    }
  }
  return values;
}

}  // namespace

TEST_CASE_TEMPLATE("every variant sorts, and keeps every bit", T, std::int32_t, std::int64_t, float,
                   double) {
  const auto& sort = ec::bundle_of<void(std::span<T>), ec::lib::sort>();
  std::mt19937_64 random(1);
  std::set<std::string> ran;
  for (const std::size_t size :
       {0UL, 1UL, 2UL, 7UL, 24UL, 25UL, 129UL, 1000UL, 65'536UL, 140'001UL}) {
    for (const shape kind : {shape::random_bits, shape::extremes, shape::constant, shape::ascending,
                             shape::descending}) {
      std::vector<T> input = make<T>(size, kind, random);
      const auto expected = fingerprint(input);
      for (const ec::variant& each : sort.applicable(input)) {
        INFO(each.name(), " on ", size, " of shape ", static_cast<int>(kind));
        std::vector<T> values = input;
        sort.call(each, values);
        CHECK(std::ranges::is_sorted(values, before<T>));
        CHECK(fingerprint(values) == expected);
        ran.insert(each.name());
      }
    }
  }
  CHECK(ran.size() == (ec::cpu.avx2 || ec::cpu.neon ? 4 : 3));
}

TEST_CASE("a vector converts to the right overload") {
  std::vector<double> values{2.5, -1, 0};
  ec::lib::sort(values);
  CHECK(values == std::vector<double>{-1, 0, 2.5});
}
