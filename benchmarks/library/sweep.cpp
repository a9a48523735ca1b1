// Across sizes, how far the plan's choice and the static one are behind the best variant. All are
// run through `bundle::call`, so that they bear the same overhead.
#include <fmt/format.h>

#include <numeric>
#include <set>

#include "base/files/file.hpp"
#include "benchmarks/library/chart.hpp"
#include "benchmarks/library/peers.hpp"
#include "benchmarks/library/rounds.hpp"
#include "benchmarks/ratios.hpp"
#include "variants/closest_pair/inputs.hpp"
#include "variants/convolve/inputs.hpp"
#include "variants/edges/inputs.hpp"
#include "variants/filter2d/inputs.hpp"
#include "variants/floyd_warshall/inputs.hpp"
#include "variants/lcs/inputs.hpp"
#include "variants/match_template/inputs.hpp"
#include "variants/matmul/inputs.hpp"
#include "variants/median_filter/inputs.hpp"
#include "variants/merge/inputs.hpp"
#include "variants/partition/inputs.hpp"
#include "variants/solve/inputs.hpp"
#include "variants/sort/inputs.hpp"

namespace bench {
namespace {

using namespace ec::lib;
using namespace ec::lib::detail;

/// The applicable variants at one size, in the plan's order.
using lineup = std::vector<contender>;

struct sizes {
  std::size_t first;
  std::size_t last;
  double step;
};

/// Fresh and different inputs for each call, so that no branch predictor learns them. For a bundle
/// whose adapter draws the key, and whose arguments are only read, there is one.
template <class Inputs>
struct pool {
  std::vector<Inputs> fresh;
  std::vector<Inputs> used;

  template <class Call>
  contender each(const std::string& name, const Call& call) {
    const auto all = [this, call] {
      for (Inputs& inputs : used) call(inputs);
    };
    return {name, all, [this] { used = fresh; }};
  }
};

template <class Inputs>
pool<Inputs> pool_of(Inputs (*adapter)(std::size_t, std::mt19937_64&), std::size_t size,
                     std::size_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  pool<Inputs> made;
  for (std::size_t i = 0; i < count; ++i) made.fresh.push_back(adapter(size, random));
  made.used = made.fresh;
  return made;
}

template <class Call, class Inputs>
auto spread(const Call& call, Inputs& inputs) {
  if constexpr (requires { std::get<0>(inputs); }) {
    return std::apply(call, inputs);
  } else {
    return call(inputs);
  }
}

bool judge_choices(const ec::any_bundle& bundle, const char* note, sizes range,
                   const std::function<lineup(std::size_t)>& lineup_at) {
  std::set<std::string> left_behind;
  std::vector<double> planned;
  std::vector<double> unplanned;
  std::string worst;
  for (std::size_t size = range.first; size <= range.last;
       size = static_cast<std::size_t>(static_cast<double>(size) * range.step)) {
    lineup all = lineup_at(size);
    std::string by_rank;
    for (const ec::variant& each : bundle.variants()) {
      if (by_rank.empty() && std::ranges::count(all, each.name(), &contender::name) != 0)
        by_rank = each.name();
    }
    std::erase_if(all, [&, chosen = all[0].name](const contender& each) {
      return left_behind.contains(each.name) && each.name != chosen && each.name != by_rank;
    });
    const std::vector<double> times = race(all, 0.25);
    const auto best = static_cast<std::size_t>(std::ranges::min_element(times) - times.begin());
    planned.push_back(100 * ((times[0] / times[best]) - 1));
    if (planned.back() == std::ranges::max(planned) && best != 0) {
      worst = fmt::format("at {}, {} for {}", size, all[0].name, all[best].name);
    }
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].name == by_rank) unplanned.push_back(100 * ((times[i] / times[best]) - 1));
      if (times[i] > 2e-3 && times[i] > 4 * times[best]) left_behind.insert(all[i].name);
    }
  }
  const auto mean = [](const std::vector<double>& all) {
    return std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size());
  };
  fmt::print(
      "{}{}: {} sizes; behind by {:.1f}% on average; with no plan {:.1f}%, and at most {:.0f}%\n",
      bundle.name(), note, planned.size(), mean(planned), mean(unplanned),
      std::ranges::max(unplanned));
  const bool met = judge(("  at most, " + worst).c_str(), std::ranges::max(planned), 5, "%");
  std::fflush(stdout);
  return met;
}

/// Inputs of a size up to `pooled` come several at a time.
template <auto* Function, class Inputs>
bool sweep(Inputs (*adapter)(std::size_t, std::mt19937_64&), sizes range, std::size_t pooled,
           const char* note = "", std::uint64_t seed = 1) {
  const auto& bundle = ec::bundle_of<Function>();
  pool<Inputs> inputs;
  return judge_choices(bundle, note, range, [&](std::size_t size) {
    inputs = pool_of(adapter, size, std::clamp<std::size_t>(pooled / size, 1, 4096), seed);
    lineup all;
    for (const ec::variant& each :
         spread([&](auto&... args) { return bundle.applicable(args...); }, inputs.used[0])) {
      all.push_back(inputs.each(each.name(), [&bundle, each](Inputs& one) {
        spread([&](auto&... args) { bundle.call(each, args...); }, one);
      }));
    }
    return all;
  });
}

/// A seed for which an adapter that draws one of `choices` keys first draws this one.
std::uint64_t seed_for(std::uint64_t choice, std::uint64_t choices) {
  std::uint64_t seed = 0;
  while (std::mt19937_64(seed)() % choices != choice) ++seed;
  return seed;
}

void draw_sort(const std::string& file) {
  using keys = std::vector<std::int32_t>;
  const auto& bundle = ec::bundle_of<void(std::span<std::int32_t>), sort>();
  const std::string ours = "ec::lib::sort, planned";
  curves own;
  curves peers;
  for (std::size_t size = 4; size <= 1 << 22; size *= 2) {
    const std::size_t count = std::max<std::size_t>(1, (1 << 17) / size);
    auto inputs = pool_of(in_any_order<std::int32_t>, size, count, 1);
    lineup all{inputs.each("vqsort", [](keys& v) { peer::vqsort(v); }),
               inputs.each("tbb::parallel_sort", [](keys& v) { peer::tbb_sort(v); }),
               inputs.each(ours, [](keys& v) { sort(v); })};
    for (const ec::variant& each : bundle.applicable(inputs.used[0])) {
      all.push_back(inputs.each(each.name(), [&bundle, each](keys& v) { bundle.call(each, v); }));
    }
    const std::vector<double> times = race(all, 0.5);
    for (std::size_t i = 0; i < all.size(); ++i) {
      (i < 2 ? peers : own)[all[i].name][size] = times[i] / static_cast<double>(count);
    }
  }
  ec::detail::files::replace_file(
      file, draw("Sorting random int32: nanoseconds for each element", ours, own, peers));
  fmt::print("The sweep of sort is drawn in {}\n", file);
}

template <class Signature, Signature* Function>
constexpr Signature* overload = Function;

}  // namespace

bool sweep_sizes(const std::string& chart) {
  using keys = std::span<std::int32_t>;
  using run = std::span<const std::int32_t>;
  using factor = matrix_view<const float>;
  using result = matrix_view<float>;
  using bytes = void(image_view<const std::uint8_t>, image_view<std::uint8_t>, factor);
  constexpr sizes lengths{5, 3'000'000, 2.7};
  constexpr sizes areas{50, 2'000'000, 3.1};
  constexpr sizes orders{3, 800, 1.7};
  const std::vector<bool> met{
      sweep<overload<void(keys), sort>>(in_any_order<std::int32_t>, lengths, 1 << 17),
      sweep<overload<void(keys), sort_mostly_sorted>>(mostly_in_order<std::int32_t>, lengths,
                                                      1 << 15),
      sweep<overload<void(run, run, keys), merge>>(two_runs<std::int32_t>, lengths, 1 << 17),
      sweep<overload<std::size_t(keys, std::int32_t), partition>>(values_around_zero<std::int32_t>,
                                                                  lengths, 1 << 17),
      sweep<overload<void(factor, factor, result), matmul>>(square_factors<float>,
                                                            {8, 500'000'000, 5}, 1 << 17),
      sweep<convolve>(noisy_signal, areas, 0, ", 16 taps", seed_for(1, 4)),
      sweep<convolve>(noisy_signal, areas, 0, ", 256 taps", seed_for(3, 4)),
      sweep<median_filter>(noisy_picture, areas, 0, ", 3x3", seed_for(0, 5)),
      sweep<median_filter>(noisy_picture, areas, 0, ", 7x7", seed_for(2, 5)),
      sweep<overload<bytes, filter2d>>(dense_kernel<std::uint8_t>, areas, 0, ", 5x5",
                                       seed_for(1, 3)),
      sweep<sobel>(sobel_picture, areas, 1 << 13),
      sweep<prewitt>(prewitt_picture, areas, 1 << 13),
      sweep<match_template>(pattern_in_noise, {5000, 300'000'000, 3.1}, 1 << 17),
      sweep<overload<void(result), floyd_warshall>>(random_graph<float>, orders, 100),
      sweep<lcs>(random_words, {50, 100'000'000, 4.3}, 1 << 20),
      sweep<closest_pair>(scattered_points, {5, 500'000, 2.7}, 1 << 13),
      sweep<overload<void(factor, std::span<const float>, std::span<float>), solve>>(
          random_system<float>, orders, 100),
      sweep<overload<void(factor, result), inverse>>(invertible_matrix<float>, orders, 100)};
  draw_sort(chart);
  return std::ranges::count(met, false) == 0;
}

}  // namespace bench
