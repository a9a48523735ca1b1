// A model and a contract, reduced to what a path needs.
#pragma once

#include <array>
#include <ec/pricing.hpp>

#include "workloads/pricing/path.hpp"

namespace ec::detail::pricing {

using namespace ec::pricing;

using knots = std::array<float, 17>;
EC_PRICING_SCHEME(EC_PRICING_AS_CODE)

/// Of outcomes.
struct sums {
  double payoffs = 0;
  double squares = 0;
  double gaps = 0;
  double gap_squares = 0;

  void add(double payoff, double gap) {
    payoffs += payoff;
    squares += payoff * payoff;
    gaps += gap;
    gap_squares += gap * gap;
  }
  void add(const sums& other) {
    payoffs += other.payoffs;
    squares += other.squares;
    gaps += other.gaps;
    gap_squares += other.gap_squares;
  }
};

/// The price is `known` plus `range` times the mean payoff, to within `rounding`.
struct simulation {
  scheme path;
  double known;
  double range;
  double rounding;

  /// It is out of line so that no variant fuses it with what follows.
  [[nodiscard]] tally in_money(std::uint64_t paths, const sums& of) const;
};

/// Both call `check`.
simulation prepare(const black_scholes& model, const contract& option, const path_range& paths);
simulation prepare(const heston& model, const contract& option, const path_range& paths);

/// In steps.
template <class Model>
double work_in(const Model& model, const contract& option, path_range paths) {
  return static_cast<double>(paths.count) * steps(model, option, paths.steps);
}

/// On the host, paths are tallied in blocks of this many, and the blocks in order. So the number of
/// threads leaves no trace.
inline std::uint64_t block_length(std::uint32_t steps) {
  return std::max(16U, (1U << 14U) / steps);
}

/// `sum(first, count)` gives a block's sums.
template <class Sum>
tally in_blocks(const simulation& given, path_range paths, const Sum& sum) {
  const std::uint64_t length = block_length(given.path.steps);
  tally total = given.in_money(0, {});
  for (std::uint64_t done = 0; done < paths.count; done += length) {
    const std::uint64_t count = std::min(length, paths.count - done);
    total =
        total + given.in_money(count, given.range > 0 ? sum(paths.first + done, count) : sums());
  }
  return total;
}

}  // namespace ec::detail::pricing
