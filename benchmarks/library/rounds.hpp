// The parts of the library's benchmark. Each returns whether its targets are met.
#pragma once

#include <algorithm>
#include <cmath>
#include <ec/introspect.hpp>
#include <stdexcept>

#include "benchmarks/race.hpp"

namespace bench {

bool against_sorts();
bool against_textbooks();

/// Draws the sweep of `sort` in `chart`.
bool sweep_sizes(const std::string& chart);

/// A plain call of a bundle, named for the variant that it takes.
template <auto* Function, class... Args>
contender plain_call(Args... args) {
  return {ec::bundle_of<Function>().select(args...).name(), [=] { Function(args...); }};
}

/// A race counts only if both sides have computed the same thing.
template <class T>
void require_same(const std::vector<T>& ours, const std::vector<T>& theirs, double allowed = 0) {
  const auto close = [=](double a, double b) { return a == b || std::abs(a - b) <= allowed; };
  if (!std::ranges::equal(ours, theirs, close)) throw std::logic_error("the results differ");
}

}  // namespace bench
