// What a call costs.
#include <benchmark/benchmark.h>
#include <volk/volk.h>

#include <atomic>
#include <thread>

#include "benchmarks/call/callees.hpp"
#include "benchmarks/ratios.hpp"

namespace {

alignas(64) const float data[16] = {1};

template <float (*Callee)(const float*, std::size_t), std::size_t Size = 100>
void call(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(Callee(data, Size));
}

/// The least that a lease can cost: one atomic operation to take, and one to give back.
[[gnu::noinline]] float leasing_by_hand(const float* from, std::size_t n) {
  static std::atomic<int> used{0};
  int none = 0;
  if (!used.compare_exchange_strong(none, 1)) return 0;
  const float result = callees::direct(from, n);
  used.fetch_sub(1);
  return result;
}

/// VOLK has no empty kernel; this one on no elements comes nearest.
void volk(benchmark::State& state) {
  alignas(64) float out[16];
  for ([[maybe_unused]] auto iteration : state) volk_32f_x2_add_32f(out, data, data, 0);
}

}  // namespace

int main(int argc, char** argv) {
  std::thread([] {}).join();  // A process that has had no thread might skip its atomics.
  ec::define_resource("dma", 1);
  if (callees::leasing(data, 1) != 1) return 1;
  // Their first calls choose a target.
  alignas(64) float out[16];
  volk_32f_x2_add_32f(out, data, data, 0);
  benchmark::DoNotOptimize(callees::highway(data, 1) + callees::bundled(data, 1));

  benchmark::RegisterBenchmark("direct", call<callees::direct>);
  benchmark::RegisterBenchmark("target_clones", call<callees::cloned>);
  benchmark::RegisterBenchmark("highway", call<callees::highway>);
  benchmark::RegisterBenchmark("volk", volk);
  benchmark::RegisterBenchmark("bundle_first", call<callees::bundled, 8>);
  benchmark::RegisterBenchmark("bundle_second", call<callees::bundled, 100>);
  benchmark::RegisterBenchmark("bundle_third", call<callees::bundled, 32>);
  benchmark::RegisterBenchmark("bundle_leasing", call<callees::leasing>);
  benchmark::RegisterBenchmark("bundle_chained", call<callees::chained, 100>);
  benchmark::RegisterBenchmark("leasing_by_hand", call<leasing_by_hand>);
  return bench::run(argc, argv,
                    {{"bundle_first", "direct", 1.5},
                     {"bundle_second", "direct", 1.5},
                     {"bundle_third", "direct", 1.5},
                     {"bundle_second", "highway", 1},
                     {"bundle_third", "highway", 1},
                     {"bundle_second", "target_clones"},
                     {"bundle_second", "volk"},
                     {"bundle_chained", "direct", 1.5},
                     {"bundle_chained", "highway", 1},
                     {"bundle_leasing", "leasing_by_hand"},
                     {"bundle_leasing", "direct", 15}});
}
