// How far to go, so that a slow variant is not taken for a hung one.
#pragma once

#include <cmath>
#include <cstdint>

namespace ec::detail::planning {

/// The most that an adapter is asked for unless the user says so. It fits an int.
inline constexpr std::uint64_t default_max_metric = std::uint64_t{1} << 30;

/// In seconds.
struct effort {
  /// Once a call takes this long, sizes are tried sparingly, or no longer.
  double slow;
  /// Sizes that would take longer are never tried.
  double too_slow;
  /// For all the sizes together, where there is a budget.
  double in_all = INFINITY;
  /// A case that takes longer is only for the variants that need it, to be reached at all.
  double dear = INFINITY;
};

}  // namespace ec::detail::planning
