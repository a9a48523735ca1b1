// Each prints its figures, and returns whether its targets are met.
#pragma once

#include <algorithm>
#include <vector>

/// How close a schedule on unequal devices comes to the best possible.
bool judge_makespans();
/// How much of a device's uploads its kernels hide.
bool judge_overlap();

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}
