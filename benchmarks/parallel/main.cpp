// What a parallel loop costs on two cores, beside oneTBB; and what an idle pool costs.
#include <benchmark/benchmark.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

#include <atomic>
#include <cstdio>
#include <ctime>
#include <thread>

#include "benchmarks/parallel/loops.hpp"
#include "benchmarks/ratios.hpp"

namespace {

using range = tbb::blocked_range<std::size_t>;

/// Each pool's worker spins for a while after its last loop, and must not be left to disturb the
/// other.
void settle() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }

template <class Loop>
void add(const char* name, Loop loop) {
  benchmark::RegisterBenchmark(name, [loop](benchmark::State& state) {
    settle();
    for (int warm = 0; warm < 200; ++warm) loop();
    for ([[maybe_unused]] auto iteration : state) loop();
  })->UseRealTime();
}

/// `parallel_for` alone, on cores that a variant holds already.
void add_held(const char* name, std::size_t n) {
  benchmark::RegisterBenchmark(name, [n](benchmark::State& state) {
    settle();
    on_two_cores([&](ec::context& ctx) {
      const auto loop = [&] { ctx.parallel_for(n, [](std::size_t, std::size_t) {}); };
      for (int warm = 0; warm < 200; ++warm) loop();
      for ([[maybe_unused]] auto iteration : state) loop();
    });
  })->UseRealTime();
}

/// Returns only when two threads are in it, so that neither pool can win by not waking.
void meet(std::atomic<int>& arrived) {
  ++arrived;
  while (arrived < 2) {
  }
}

/// Milliseconds of CPU time in the second after a loop.
double idle_cost() {
  empty_loop(1000);
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(std::chrono::seconds(1));
  return static_cast<double>(std::clock() - before) * 1000 / CLOCKS_PER_SEC;
}

}  // namespace

int main(int argc, char** argv) {
  if (!empty_loop(1)) {
    std::puts("SKIPPED: it takes two cores");
    return 77;
  }
  const bool idle = bench::judge("CPU time in an idle second", idle_cost(), 1, " ms");

  const tbb::global_control two(tbb::global_control::max_allowed_parallelism, 2);
  add_held("ec_held_1000", 1000);
  add_held("ec_held_2", 2);
  // These include the call of a bundle, and its lease of the cores.
  add("ec_empty_1000", [] { empty_loop(1000); });
  add("ec_empty_2", [] { empty_loop(2); });
  add("tbb_empty_1000", [] { tbb::parallel_for(range(0, 1000), [](const range&) {}); });
  add("tbb_empty_2", [] { tbb::parallel_for(range(0, 2), [](const range&) {}); });
  add("tbb_static_1000",
      [] { tbb::parallel_for(range(0, 1000), [](const range&) {}, tbb::static_partitioner()); });
  add("ec_both_threads", [] {
    on_two_cores([](ec::context& ctx) {
      std::atomic<int> arrived = 0;
      ctx.parallel_for(2, [&](std::size_t, std::size_t) { meet(arrived); });
    });
  });
  add("tbb_both_threads", [] {
    std::atomic<int> arrived = 0;
    tbb::parallel_for(range(0, 2), [&](const range&) { meet(arrived); }, tbb::static_partitioner());
  });
  const int status = bench::run(argc, argv,
                                {{"ec_held_1000", "tbb_empty_1000", 1},
                                 {"ec_held_1000", "tbb_static_1000", 1},
                                 {"ec_held_2", "tbb_empty_2", 1},
                                 {"ec_empty_1000", "tbb_empty_1000", 1},
                                 {"ec_empty_1000", "tbb_static_1000", 1},
                                 {"ec_empty_2", "tbb_empty_2", 1},
                                 {"ec_both_threads", "tbb_both_threads", 1}});
  return idle ? status : 1;
}
