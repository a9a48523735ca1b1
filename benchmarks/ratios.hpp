// Runs Google Benchmark's registered benchmarks interleaved, and judges ratios between them.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>

namespace bench {

struct ratio {
  const char* ours;
  const char* peer;
  /// The most that `ours / peer` may be; 0 to report the ratio without a target.
  double target = 0;
};

/// Registers a call that takes microseconds or more, after making it once.
void add_warm(const std::string& name, const std::function<void()>& call);

/// Compares medians of wall-clock time. Returns 1 if a target is missed.
int run(int argc, char** argv, std::initializer_list<ratio> ratios);

/// Prints one figure against its target, and returns whether that is met.
bool judge(const char* what, double figure, double target, const char* unit);

}  // namespace bench
