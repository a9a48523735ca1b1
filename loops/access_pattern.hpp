// The memory that a loop nest touches, in numbers that are known only when it is entered. The pass
// finds it, and the runtime tests it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace ec::detail::loops {

/// A constant, plus one of the entry's numbers unless `slot` is negative.
struct number {
  std::int32_t slot = -1;
  std::int64_t constant = 0;

  bool operator==(const number&) const = default;
};

/// It wraps around.
inline std::uint64_t value_of(number given, const std::int64_t* numbers) {
  const auto variable = static_cast<std::uint64_t>(given.slot < 0 ? 0 : numbers[given.slot]);
  return variable + static_cast<std::uint64_t>(given.constant);
}

struct term {
  std::uint32_t variable;
  number factor;

  bool operator==(const term&) const = default;
};

/// Affine in the variables.
struct form {
  number base{};
  std::vector<term> terms{};

  bool operator==(const form&) const = default;
};

/// That narrow arithmetic does not wrap around, without which some form is wrong.
struct assumption {
  form value;
  std::int64_t least;
  std::int64_t most;
};

struct access {
  form address;
  std::uint32_t bytes;
  bool writes;
  /// Accesses of one group are to one object.
  std::uint32_t group;
};

/// Whether they touch the same bytes, as the read and the write of `a[i] += x` do.
inline bool is_alike(const access& a, const access& b) {
  return a.bytes == b.bytes && a.address == b.address;
}

struct access_pair {
  std::uint32_t write;
  std::uint32_t other;
};

struct access_pattern {
  /// A variable runs from zero to the greatest value of its form, which is in earlier variables. It
  /// counts a loop's iterations, or stands for a value of which only the bounds are known.
  std::vector<form> variables;
  std::vector<assumption> assumptions;
  std::vector<access> accesses;
  /// Those that might overlap. A write is paired with itself too. Of pairs that are alike, only
  /// the first is here.
  std::vector<access_pair> pairs;
  /// The variables of the loops that can be run over a part of their range, outermost first.
  std::vector<std::uint32_t> divisible;

  [[nodiscard]] std::size_t groups() const {
    return accesses.empty() ? 0 : std::ranges::max(accesses, {}, &access::group).group + 1;
  }
};

inline constexpr std::size_t most_variables = 64;
inline constexpr std::size_t most_divisible = 3;

}  // namespace ec::detail::loops
