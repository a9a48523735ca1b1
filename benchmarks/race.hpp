// Times calls that may need fresh inputs, and that may leave threads of their own spinning.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace bench {

struct contender {
  std::string name;
  std::function<void()> call;
  /// Before each call, and not timed.
  std::function<void()> reset = nullptr;
};

/// The median seconds of a call of each. They take turns for about so long in all, and each turn
/// starts with calls that are not timed.
std::vector<double> race(const std::vector<contender>& all, double seconds);

/// Races the first against each of the others, and prints the ratios. A target is the most that the
/// first may take as a multiple of that other, or 0 for none. Returns whether all are met.
bool compare(const std::string& what, const std::vector<contender>& all,
             const std::vector<double>& targets);

}  // namespace bench
