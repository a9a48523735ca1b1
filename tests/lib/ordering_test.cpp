// sort, merge and partition.

#include <bit>
#include <ec/lib/merge.hpp>
#include <ec/lib/partition.hpp>
#include <ec/lib/sort.hpp>
#include <numeric>

#include "tests/lib/support.hpp"

using test::has;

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

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  const auto bits = [](T value) { return std::bit_cast<bits_of<T>>(value); };
  return std::ranges::equal(a, b, {}, bits, bits);
}

enum class shape : std::uint8_t { random_bits, extremes, constant, descending, strays, deceptive };
constexpr std::array shapes{shape::random_bits, shape::extremes, shape::constant,
                            shape::descending,  shape::strays,   shape::deceptive};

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
    const auto any = std::bit_cast<T>(static_cast<bits_of<T>>(random()));
    const T extreme = extremes[random() % extremes.size()];
    switch (kind) {
      case shape::random_bits: values[i] = any; break;
      case shape::extremes: values[i] = extreme; break;
      case shape::constant: values[i] = limits::max(); break;
      case shape::descending: values[i] = -static_cast<T>(i); break;
      case shape::strays: values[i] = random() % 64 == 0 ? extreme : static_cast<T>(i >> 1); break;
      // In order only where sort_strays samples it.
      case shape::deceptive:
        values[i] = i % (1 + (size / 33) - (size >= 33)) < 2 ? static_cast<T>(i) : any;
    }
  }
  return values;
}

}  // namespace

TEST_CASE_TEMPLATE("every variant sorts, and keeps every bit", T, std::int32_t, std::int64_t, float,
                   double) {
  test::every_variant sort(ec::bundle_of<void(std::span<T>), ec::lib::sort>());
  std::mt19937_64 random(1);
  const auto check = [&](const std::vector<T>& input) {
    std::vector<T> values = input;
    const auto expected = fingerprint(input);
    sort.that_takes(std::tuple(std::span(values)), [&](const auto& call) {
      std::ranges::copy(input, values.begin());
      call(values);
      CHECK(std::is_sorted(values.data(), values.data() + values.size(), before<T>));
      CHECK(fingerprint(values) == expected);
    });
  };
  for (const std::size_t size :
       {0U, 1U, 2U, 7U, 16U, 17U, 24U, 25U, 70U, 129U, 256U, 411U, 512U, 1000U, 17'001U}) {
    for (const shape kind : shapes) {
      INFO(size, " of shape ", static_cast<int>(kind));
      check(make<T>(size, kind, random));
    }
  }
  CHECK(sort.unreached() == "sort_halves ");
}

TEST_CASE_TEMPLATE("every length sorts, and nothing beside it is touched", T, std::int32_t,
                   std::int64_t, float, double) {
  test::every_variant sort(ec::bundle_of<void(std::span<T>), ec::lib::sort>());
  std::mt19937_64 random(1);
  // Also those just past each power of two.
  const auto next = [](std::size_t size) {
    if (size < 70 || size - std::bit_floor(size) < 4) return size + 1;
    return std::min(size + (size / 7), std::bit_ceil(size));
  };
  for (std::size_t size = 16; size < 4500; size = next(size)) {
    const auto input = make<T>(size + 600, shape::random_bits, random);
    auto values = input;
    auto expected = input;
    const auto middle = [&](std::vector<T>& all) { return std::span(all).subspan(1, size); };
    std::ranges::sort(middle(expected), before<T>);
    // NaNs have an order among themselves too, which `before` does not know.
    const auto is_alike = [](T a, T b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    sort.that_takes(std::tuple(middle(values)), [&](const auto& call) {
      INFO(size);
      std::ranges::copy(input, values.begin());
      call(middle(values));
      CHECK(std::ranges::equal(values, expected, is_alike));
    });
  }
}

TEST_CASE_TEMPLATE("one value out of place is found, among equal ones or rising ones", T,
                   std::int32_t, double) {
  test::every_variant sort(ec::bundle_of<void(std::span<T>), ec::lib::sort>());
  for (const int rise : {0, 1}) {
    for (std::size_t at = 1; at < 300; at += at < 70 || at > 260 ? 1 : 13) {
      INFO("at ", at, ", rising by ", rise);
      std::vector<T> input(300);
      for (std::size_t i = 0; i < input.size(); ++i)
        input[i] = static_cast<T>(i) * static_cast<T>(rise);
      // Of doubles, only a zero's sign.
      input[at] = std::is_integral_v<T> ? -1 : -T{0};
      auto values = input;
      sort.that_takes(std::tuple(std::span(values)), [&](const auto& call) {
        std::ranges::copy(input, values.begin());
        call(values);
        CHECK(std::is_sorted(values.data(), values.data() + values.size(), before<T>));
      });
    }
  }
}

TEST_CASE("what is too large for a device is sorted in halves") {
  const auto& sort = ec::bundle_of<void(std::span<float>), ec::lib::sort>();
  std::mt19937_64 random(1);
  auto values = make<float>((1 << 19) + 1, shape::random_bits, random);
  const auto expected = fingerprint(values);
  sort.call(sort.find("sort_halves"), values);
  CHECK(std::is_sorted(values.data(), values.data() + values.size(), before<float>));
  CHECK(fingerprint(values) == expected);
}

TEST_CASE("each network sorts all inputs of zeros and ones, and so all inputs") {
  std::size_t wrong = 0;
  for (std::size_t size = 0; size <= 16; ++size) {
    for (unsigned bits = 0; bits < 1U << size; ++bits) {
      std::int32_t values[16];
      for (std::size_t i = 0; i < size; ++i) values[i] = static_cast<int>(bits >> i & 1);
      ec::lib::sort(std::span(values, size));
      wrong += std::is_sorted(values, values + size) ? 0U : 1U;
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("with no plan, mostly sorted values take the variant for them") {
  const auto& mostly = ec::bundle_of<void(std::span<double>), ec::lib::sort_mostly_sorted>();
  std::mt19937_64 random(1);
  auto values = make<double>(5000, shape::strays, random);
  CHECK(mostly.select(values).name().ends_with("sort_strays"));
  ec::lib::sort_mostly_sorted(values);
  CHECK(std::ranges::is_sorted(values, before<double>));
  values = make<double>(5000, shape::descending, random);
  CHECK_FALSE(mostly.select(values).name().ends_with("sort_strays"));
}

TEST_CASE_TEMPLATE("every variant merges stably, also in place", T, std::int32_t, std::int64_t,
                   float, double) {
  using run = std::span<const T>;
  test::every_variant merge(ec::bundle_of<void(run, run, std::span<T>), ec::lib::merge>());
  std::mt19937_64 random(1);
  for (const auto& sizes :
       {std::pair(0, 0), {0, 9}, {1, 0}, {1, 1}, {7, 13}, {3, 4999}, {2500, 2601}}) {
    for (const shape kind : {shape::random_bits, shape::extremes}) {
      const auto first = static_cast<std::size_t>(sizes.first);
      auto both = make<T>(first + static_cast<std::size_t>(sizes.second), kind, random);
      const auto unsorted = both;
      const auto middle = both.begin() + sizes.first;
      std::stable_sort(both.begin(), middle, before<T>);
      std::stable_sort(middle, both.end(), before<T>);
      std::vector<T> expected(both.size());
      std::merge(both.begin(), middle, middle, both.end(), expected.begin(), before<T>);

      std::vector<T> out(both.size());
      merge.that_takes(std::tuple(run(both).first(first), run(both).subspan(first), std::span(out)),
                       [&](const auto& call) {
                         call(run(unsorted).first(first), run(unsorted).subspan(first), out);
                         CHECK(fingerprint(out) == fingerprint(both));
                         call(run(both).first(first), run(both).subspan(first), out);
                         CHECK(same_bits(out, expected));
                         std::ranges::copy(both, out.begin());
                         call(run(out).first(first), run(out).subspan(first), out);
                         CHECK(same_bits(out, expected));
                       });
    }
  }
  CHECK(merge.unreached() == "");
}

TEST_CASE("a merge into the wrong length is refused") {
  const std::vector a{1, 3};
  std::vector out{7, 7, 7};
  CHECK(test::message_of<std::invalid_argument>([&] { ec::lib::merge(a, a, out); }) ==
        "ec::lib::merge: a has 2 values and b 2, but out has 3");
  CHECK(out == std::vector{7, 7, 7});
}

TEST_CASE_TEMPLATE("every variant partitions", T, std::int32_t, std::int64_t, float, double) {
  test::every_variant partition(ec::bundle_of<std::size_t(std::span<T>, T), ec::lib::partition>());
  std::mt19937_64 random(1);
  const auto check = [&](std::size_t size, shape kind) {
    const auto input = make<T>(size, kind, random);
    const T pivot = size == 0 ? T{0} : input[random() % size];
    const auto is_low = [&](T value) { return before(value, pivot); };
    const auto lows = static_cast<std::size_t>(std::ranges::count_if(input, is_low));
    const auto expected = fingerprint(input);
    std::vector<T> values = input;
    partition.that_takes(std::tuple(std::span(values), pivot), [&](const auto& call) {
      INFO(size, " of shape ", static_cast<int>(kind), " around ", pivot);
      std::ranges::copy(input, values.begin());
      CHECK(call(values, pivot) == lows);
      CHECK(std::is_partitioned(values.data(), values.data() + size, is_low));
      CHECK(fingerprint(values) == expected);
    });
  };
  for (std::size_t size = 0; size < 300; size += size < 3 ? 1 : 7) {
    for (const shape kind : shapes) check(size, kind);
  }
  check(131'075, shape::random_bits);
  CHECK(partition.unreached() == "");
}
