// What a call costs.
#include <benchmark/benchmark.h>
#include <volk/volk.h>

#include <atomic>
#include <ec/introspect.hpp>
#include <thread>

#include "benchmarks/call/alone.hpp"
#include "benchmarks/call/callees.hpp"
#include "benchmarks/ratios.hpp"
#include "call_bundles.hpp"
#include "planning/runtime/loaded.hpp"

namespace {

alignas(64) const float data[16] = {1};

template <float (*Callee)(const float*, std::size_t), std::size_t Size = 100>
void call(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(Callee(data, Size));
}

/// `make` gives a function of no arguments, and is outside the loop.
template <class Make>
void add(const char* name, Make make) {
  benchmark::RegisterBenchmark(name, [make](benchmark::State& state) {
    const auto once = make();
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(once());
  });
}

/// A size that the compiler knows nothing of.
std::size_t unknown(std::size_t n) {
  benchmark::DoNotOptimize(n);
  return n;
}

void add_other_ways() {
  using namespace callees;
  const auto& bundle = ec::bundle_of<bundled>();
  add("pointer", [] {
    auto* to = direct;
    benchmark::DoNotOptimize(to);
    return [to] { return to(data, 100); };
  });
  add("resolved",
      [] { return [to = ec::bundle_of<by_cpu>().resolve(data, 100)] { return to(data, 100); }; });
  add("resolved_guarded",
      [&] { return [to = bundle.resolve(data, 100)] { return to(data, 100); }; });
  add("inline", [] { return [] { return implied(data, 100); }; });
  add("instance_listed", [] { return [] { return generic(data, unknown(100)); }; });
  add("instance_unlisted", [] {
    static const double wide = 1;
    return [] { return generic(&wide, unknown(100)); };
  });
  add("member", [] { return [of = object()] { return of.member(100); }; });
  add("call_variant", [&] {
    return [&, one = bundle.find("bundled_b_avx2")] { return bundle.call(one, data, 100); };
  });
  add("select", [&] { return [&] { return bundle.select(data, 100); }; });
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

/// Empty variants have no times worth measuring, so these are made up: the portable one wins from
/// 8 to 1,000, against the static order. False if the bundle does not follow.
template <auto Bundle>
bool give_plan(double key) {
  const auto& bundle = ec::bundle_of<Bundle>();
  const ec::detail::bundle_record& record = *bundle.state().record;
  const std::array<ec::detail::planning::time_curve, 3> curves{
      {{{0, 1}, {15, 16}}, {{64, 1000}, {1e6, 1000}}, {{0, 8}, {8, 8}, {1e6, 1e6}}}};
  ec::detail::planning::bundle_entry entry{record.id, record.planning->axes};
  for (const auto& each : record.variants) {
    const std::string_view name = each.name;
    const std::size_t curve = name.ends_with("small") ? 0 : name.ends_with("avx2") ? 1 : 2;
    entry.variants.push_back({.name = each.qualified_name,
                              .code = each.source.code,
                              .profiles = {{.key = key, .points = curves.at(curve)}}});
  }
  install_plan(bundle.state(), entry);
  return bundle.select(data, 100).name().ends_with("portable") &&
         bundle.select(data, 5000).name().ends_with("avx2");
}

/// The same plan by hand: a table of ranges, walked until one holds the metric.
struct planned_range {
  std::size_t below;
  float (*variant)(const float*, std::size_t);
};
std::array<planned_range, 3> ranges_by_hand{{{8, callees::planned_a_small},
                                             {1000, callees::planned_c_portable},
                                             {SIZE_MAX, callees::planned_b_avx2}}};

[[gnu::noinline]] float planned_by_hand(const float* from, std::size_t n) {
  const planned_range* range = ranges_by_hand.data();
  while (n >= range->below) ++range;
  return range->variant(from, n);
}

}  // namespace

int main(int argc, char** argv) {
  std::thread([] {}).join();  // A process that has had no thread might skip its atomics.
  ec::define_resource("dma", 1);
  if (callees::leasing(data, 1) != 1) return 1;
  if (!give_plan<callees::planned>(0) || !give_plan<callees::keyed>(1)) return 1;
  benchmark::DoNotOptimize(ranges_by_hand);
  // Their first calls choose a target.
  alignas(64) float out[16];
  volk_32f_x2_add_32f(out, data, data, 0);
  benchmark::DoNotOptimize(callees::highway(data, 1) + callees::bundled(data, 1));

  benchmark::RegisterBenchmark("direct", call<callees::direct>);
  benchmark::RegisterBenchmark("target_clones", call<callees::cloned>);
  benchmark::RegisterBenchmark("highway", call<callees::highway>);
  benchmark::RegisterBenchmark("volk", volk);
  benchmark::RegisterBenchmark("bundle_by_cpu", call<callees::by_cpu>);
  if (callees::leasing_cores(data, 1) == 1)
    benchmark::RegisterBenchmark("bundle_leasing_cores", call<callees::leasing_cores>);
  benchmark::RegisterBenchmark("bundle_first", call<callees::bundled, 8>);
  benchmark::RegisterBenchmark("bundle_second", call<callees::bundled, 100>);
  benchmark::RegisterBenchmark("bundle_third", call<callees::bundled, 32>);
  benchmark::RegisterBenchmark("bundle_leasing", call<callees::leasing>);
  benchmark::RegisterBenchmark("bundle_chained", call<callees::chained, 100>);
  benchmark::RegisterBenchmark("alone_by_cpu", call<alone_by_cpu>);
  benchmark::RegisterBenchmark("alone_first", call<alone_bundled, 8>);
  benchmark::RegisterBenchmark("alone_second", call<alone_bundled, 100>);
  benchmark::RegisterBenchmark("alone_third", call<alone_bundled, 32>);
  benchmark::RegisterBenchmark("alone_chained", call<alone_chained, 100>);
  benchmark::RegisterBenchmark("planned_first", call<callees::planned, 4>);
  benchmark::RegisterBenchmark("planned_second", call<callees::planned, 100>);
  benchmark::RegisterBenchmark("planned_third", call<callees::planned, 5000>);
  benchmark::RegisterBenchmark("planned_keyed", call<callees::keyed, 100>);
  benchmark::RegisterBenchmark("walk_first", call<planned_by_hand, 4>);
  benchmark::RegisterBenchmark("walk_second", call<planned_by_hand, 100>);
  benchmark::RegisterBenchmark("walk_third", call<planned_by_hand, 5000>);
  benchmark::RegisterBenchmark("strategy_names_one", call<callees::steered>);
  benchmark::RegisterBenchmark("strategy_names_none", call<callees::unsteered>);
  add_other_ways();
  benchmark::RegisterBenchmark("leasing_by_hand", call<leasing_by_hand>);
  return bench::run(argc, argv,
                    {{"target_clones", "direct"},
                     {"highway", "direct"},
                     {"volk", "direct"},
                     {"bundle_by_cpu", "direct"},
                     {"bundle_by_cpu", "target_clones", 1.05},
                     {"bundle_first", "direct", 1.4},
                     {"bundle_second", "direct", 1.4},
                     {"bundle_third", "direct", 1.4},
                     {"bundle_second", "highway", 1},
                     {"bundle_third", "highway", 1},
                     {"bundle_second", "target_clones"},
                     {"bundle_second", "volk"},
                     {"bundle_chained", "direct", 1.5},
                     {"bundle_chained", "highway", 1},
                     {"alone_by_cpu", "target_clones", 1.05},
                     {"alone_by_cpu", "direct"},
                     {"alone_first", "direct", 1.4},
                     {"alone_second", "direct", 1.4},
                     {"alone_third", "direct", 1.4},
                     {"alone_chained", "direct", 1.4},
                     {"planned_first", "direct", 1.6},
                     {"planned_second", "direct", 1.6},
                     {"planned_third", "direct", 1.6},
                     {"planned_keyed", "direct", 1.8},
                     {"pointer", "direct"},
                     {"resolved", "direct", 1.02},
                     {"resolved_guarded", "direct", 1.25},
                     {"inline", "direct", 1.02},
                     {"instance_listed", "direct"},
                     {"instance_unlisted", "direct"},
                     {"member", "direct"},
                     {"call_variant", "direct", 4},
                     {"select", "direct", 4},
                     {"strategy_names_one", "direct", 6},
                     {"strategy_names_none", "direct", 6},
                     {"walk_first", "direct"},
                     {"walk_second", "direct"},
                     {"walk_third", "direct"},
                     {"bundle_leasing", "leasing_by_hand"},
                     {"bundle_leasing", "direct", 15},
                     {"bundle_leasing_cores", "direct", 15}});
}
