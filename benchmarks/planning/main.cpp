// How good a plan is, and how long one takes. usage: planning-benchmark ECBUNDLE LIBECBUNDLE-LIB.SO
//
// The true times are taken here, by plain calls. On a shared machine there is a true time only
// while the core's other hardware thread is idle, so timings count only if `crowding` says so.
#include <malloc.h>
#include <unistd.h>

#include <chrono>
#include <ec/introspect.hpp>
#include <ec/plan.hpp>
#include <ec/tool.hpp>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "base/clock.hpp"
#include "benchmarks/planning/kernels.hpp"
#include "benchmarks/ratios.hpp"
#include "planning/runtime/files.hpp"
#include "planning/sandbox/crowding.hpp"
#include "tests/support/process.hpp"

namespace {

using namespace kernels;
using ec::detail::now;
using ec::detail::planning::crowding;

constexpr std::size_t metrics_for_each = 250;
/// The median of this many timings is the truth. They are taken in separate passes.
constexpr std::size_t timings_for_each = 3;
constexpr double most_seconds = 400;

template <class Work>
double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// One variant at one metric.
struct spot {
  std::string variant;
  /// Waits for `crowding` to be no more than this, and gives nothing unless it still is afterwards.
  std::function<std::optional<double>(double calm)> measure;
  double estimate;
  bool chosen;
  std::vector<double> times{};

  double truth() {
    std::ranges::sort(times);
    return times[times.size() / 2];
  }
};

struct evaluation {
  /// The variants at each metric of each bundle.
  std::vector<std::vector<spot>> metrics;
  std::map<std::string, std::size_t> samples;
  std::mt19937_64 random{1};
  test::scratch directory;
  double planning_seconds = 0;
  ec::detail::planning::calm_estimate machine;

  /// Plans a bundle, and returns the metrics that were sampled.
  std::set<double> plan(const ec::any_bundle& bundle, std::size_t max_metric) {
    const std::string file = directory.path() / (bundle.name() + ".json");
    test::finished done;
    planning_seconds += seconds_for([&] {
      done = test::run({"/proc/self/exe", "plan", "--bundle", bundle.name(), "--json", "--patience",
                        "60", "--max-metric", std::to_string(max_metric)},
                       {"EC_PLAN=" + file});
      if (done.status != 0) throw std::runtime_error(done.out + done.err);
    });
    ec::use_plan(file);
    std::set<double> sampled;
    const auto contents = ec::detail::planning::read_plan(file).value();
    // The file has only the samples that were kept. These are in the same order.
    const std::string_view label = "\"new_samples\":";
    std::size_t at = 0;
    for (const auto& variant : contents.front().bundles.front().variants) {
      at = done.out.find(label, at) + label.size();
      samples[variant.name] = std::stoul(done.out.substr(at));
      for (const auto& each : variant.profiles.at(0).samples) sampled.insert(each.metric);
    }
    return sampled;
  }

  template <auto Bundle, class Adapter>
  void add(std::size_t max_metric, Adapter adapter,
           const std::map<std::string, decltype(Bundle)>& variants) {
    const auto& bundle = ec::bundle_of<Bundle>();
    const std::set<double> sampled = plan(bundle, max_metric);
    std::uniform_real_distribution<double> logarithm(0, std::log(static_cast<double>(max_metric)));
    for (std::size_t count = 0; count < metrics_for_each;) {
      const double metric = std::round(std::exp(logarithm(random)));
      if (sampled.contains(metric)) continue;
      ++count;
      const auto n = static_cast<std::size_t>(metric);
      auto inputs = adapter(n, random);
      const ec::variant chosen =
          std::apply([&](auto&... args) { return bundle.select(args...); }, inputs);
      std::vector<spot>& spots = metrics.emplace_back();
      for (const auto& [name, function] : variants) {
        const ec::variant each = bundle.find(name);
        const double estimate =
            std::apply([&](auto&... args) { return bundle.estimate(each, args...); }, inputs)
                .value()
                .count();
        const auto measure = [this, adapter, n, estimate, call = function](double calm) {
          std::vector<decltype(inputs)> batch;
          double seconds = 0;
          for (double since = now(), end = since + 1; now() < since + 100e-6 && now() < end;) {
            if (crowding() > calm) since = now();
          }
          // The last round counts: by then the predictors have settled, as in any benchmark loop.
          double before = 0;
          for (const double warm = now() + 1e-3; batch.empty() || now() < warm;) {
            batch.resize(static_cast<std::size_t>(std::ceil(20e-6 / estimate)));
            for (auto& fresh : batch) fresh = adapter(n, random);
            before = crowding();
            seconds = seconds_for([&] {
              for (auto& fresh : batch) std::apply(call, fresh);
            });
          }
          return std::max(before, crowding()) <= calm
                     ? std::optional(seconds / static_cast<double>(batch.size()))
                     : std::nullopt;
        };
        spots.push_back({"kernels::" + name, measure, estimate, each == chosen});
      }
    }
  }

  /// Against single timings, whatever the machine is doing.
  double error_at_any_time() {
    double sum = 0;
    double count = 0;
    for (auto& spots : metrics) {
      for (spot& each : spots) {
        sum += std::abs((each.estimate / each.measure(INFINITY).value()) - 1);
        machine.take_reading();
        ++count;
      }
    }
    return 100 * sum / count;
  }

  bool find_truths() {
    const double end = now() + most_seconds;
    for (bool wanting = true; std::exchange(wanting, false);) {
      std::ranges::shuffle(metrics, random);
      for (auto& spots : metrics) {
        for (spot& each : spots) {
          if (each.times.size() == timings_for_each) continue;
          if (now() > end) return false;
          machine.take_reading();
          if (const auto seconds = each.measure(machine.limit())) each.times.push_back(*seconds);
          wanting = true;
        }
      }
    }
    return true;
  }
};

bool judge_accuracy() {
  evaluation all;
#define VARIANT(name) {#name, name}
  all.add<order>(1 << 14, order_inputs,
                 {VARIANT(order_insertion), VARIANT(order_heap), VARIANT(order_intro),
                  VARIANT(order_radix), VARIANT(order_merge)});
  all.add<distinct>(1 << 14, distinct_inputs,
                    {VARIANT(distinct_pairs), VARIANT(distinct_sorted), VARIANT(distinct_hashed)});
  all.add<product>(1 << 13, product_inputs, {VARIANT(product_school), VARIANT(product_karatsuba)});
  all.add<matmul>(256, matmul_inputs, {VARIANT(matmul_dots), VARIANT(matmul_rows)});
  all.add<checksum>(1 << 18, checksum_inputs,
                    {VARIANT(checksum_bits), VARIANT(checksum_bytes), VARIANT(checksum_sliced)});
  const double disturbed_error = all.error_at_any_time();
  if (!all.find_truths()) {
    std::printf("SKIPPED: the machine was not calm for long enough to find the true times\n");
    return false;
  }

  std::map<std::string, double> errors;
  double loss = 0;
  for (auto& spots : all.metrics) {
    for (spot& each : spots)
      errors[each.variant] += 100 * std::abs((each.estimate / each.truth()) - 1) / metrics_for_each;
    const double best = std::ranges::min_element(spots, {}, &spot::truth)->truth();
    loss += 100 * ((std::ranges::find_if(spots, &spot::chosen)->truth() / best) - 1);
  }
  double error = 0;
  double samples = 0;
  double most_samples = 0;
  for (const auto& [name, each] : errors) {
    const auto count = static_cast<double>(all.samples.at(name));
    std::printf("%-32s %5.1f%% error from %3.0f samples\n", name.c_str(), each, count);
    error += each / static_cast<double>(errors.size());
    samples += count / static_cast<double>(errors.size());
    most_samples = std::max(most_samples, count);
  }
  std::printf("\n");
  bench::judge("planning them", all.planning_seconds, 0, " s");
  bench::judge("samples for a profile, on average", samples, 0, "");
  const bool few = bench::judge("samples for a profile, at most", most_samples, 200, "");
  bench::judge("mean estimation error, against timings at any time", disturbed_error, 0, "%");
  std::vector<double> sorted;
  for (const auto& [name, each] : errors) sorted.push_back(each);
  std::ranges::sort(sorted);
  bench::judge("estimation error of the median variant", sorted[sorted.size() / 2], 0, "%");
  const bool close = bench::judge("mean estimation error", error, 5, "%");
  return bench::judge("the planned choice, slower than the best by",
                      loss / static_cast<double>(all.metrics.size()), 3, "%") &&
         few && close;
}

bool judge_sort(const char* tool, const char* library) {
  const test::scratch directory;
  test::finished done;
  const double seconds = seconds_for([&] {
    done = test::run({tool, "plan", library, "--bundle", "sort"},
                     {"XDG_CACHE_HOME=" + directory.path().string()});
  });
  if (done.status != 0) throw std::runtime_error(done.out + done.err);
  return bench::judge("planning all four overloads of ec::lib::sort", seconds, 20, " s");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return ec::run_tool(argc, argv);
  // As in a program that has settled down: otherwise page faults come and go with the heap.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  const bool accurate = judge_accuracy();
  return judge_sort(argv[1], argv[2]) && accurate ? 0 : 1;
}
