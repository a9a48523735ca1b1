#include "benchmarks/ratios.hpp"

#include <benchmark/benchmark.h>

#include <cstdio>
#include <map>
#include <string>
#include <vector>

namespace bench {
namespace {

class medians : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& each : runs) {
      if (each.aggregate_name != "median") continue;
      nanoseconds[each.run_name.function_name] = each.GetAdjustedRealTime();
    }
  }

  std::map<std::string, double> nanoseconds;
};

}  // namespace

bool judge(const char* what, double figure, double target, const char* unit) {
  std::printf("%-58s %9.2f%s", what, figure, unit);
  const bool met = target == 0 || figure <= target;
  if (target != 0) std::printf("   target %g%s: %s", target, unit, met ? "met" : "MISSED");
  std::printf("\n");
  return met;
}

void add_warm(const std::string& name, const std::function<void()>& call) {
  call();
  benchmark::RegisterBenchmark(name.c_str(), [call](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) call();
  })->UseRealTime();
}

int run(int argc, char** argv, std::initializer_list<ratio> ratios) {
  // Many short repetitions in random order, so that a noisy spell falls on all alike.
  std::vector<std::string> flags{argv[0], "--benchmark_repetitions=401",
                                 "--benchmark_min_time=0.002",
                                 "--benchmark_enable_random_interleaving=true"};
  flags.insert(flags.end(), argv + 1, argv + argc);
  std::vector<char*> pointers;
  pointers.reserve(flags.size());
  for (std::string& flag : flags) pointers.push_back(flag.data());
  int count = static_cast<int>(pointers.size());
  benchmark::Initialize(&count, pointers.data());
  medians measured;
  benchmark::RunSpecifiedBenchmarks(&measured);

  for (const auto& [name, time] : measured.nanoseconds) judge(name.c_str(), time, 0, " ns");
  std::printf("\n");
  bool met = true;
  for (const ratio& each : ratios) {
    const std::string name = std::string(each.ours) + " / " + each.peer;
    if (!measured.nanoseconds.contains(each.ours) || !measured.nanoseconds.contains(each.peer)) {
      std::printf("%-58s SKIPPED\n", name.c_str());
      continue;
    }
    const double figure = measured.nanoseconds[each.ours] / measured.nanoseconds[each.peer];
    met = judge(name.c_str(), figure, each.target, "x") && met;
  }
  return met ? 0 : 1;
}

}  // namespace bench
