// Runs Google Benchmark's registered benchmarks interleaved, and judges ratios between them.
#pragma once

#include <initializer_list>

namespace bench {

struct ratio {
  const char* ours;
  const char* peer;
  /// The most that `ours / peer` may be; 0 to report the ratio without a target.
  double target = 0;
};

/// Compares medians of wall-clock time. Returns 1 if a target is missed.
int run(int argc, char** argv, std::initializer_list<ratio> ratios);

/// Prints one figure against its target, and returns whether that is met.
bool judge(const char* what, double figure, double target, const char* unit);

}  // namespace bench
