// What a cluster adds to its work. Platforms are simulated by sleep; ec-price is real.
#include <fmt/format.h>

#include <ec/work/cluster.hpp>
#include <random>
#include <thread>

#include "base/clock.hpp"
#include "benchmarks/ratios.hpp"
#include "tests/support/process.hpp"

namespace {

using ec::detail::now;

constexpr std::uint64_t units = 2000;

/// In milliseconds.
using unit_cost = double (*)(std::uint64_t unit);

/// The time of a run, over that of its calls spread evenly.
double over_ideal(unit_cost cost, int platforms) {
  const auto run = [cost](int /*task*/, std::uint64_t first, std::uint64_t count) {
    const double start = now();
    double milliseconds = 0;
    for (std::uint64_t unit = first; unit < first + count; ++unit) milliseconds += cost(unit);
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(milliseconds));
    return now() - start;
  };
  std::vector<ec::work::platform> own;
  for (int n = 0; n < platforms; ++n) own.push_back({std::to_string(n), {}});
  ec::work::cluster<int, double> machines({"sleep", run, std::plus()}, {}, own);
  const double start = now();
  const double slept = machines.run({{"", 0, 0, units}}).results[0];
  return (now() - start) / (slept / platforms);
}

bool balances() {
  const std::pair<const char*, unit_cost> costs[] = {
      {"even", [](std::uint64_t) { return 4.0; }},
      {"the second half 3x", [](std::uint64_t unit) { return unit < units / 2 ? 2.0 : 6.0; }},
      {"the first tenth 30x", [](std::uint64_t unit) { return unit < units / 10 ? 30.0 : 1.0; }},
      {"the last tenth 300x",
       [](std::uint64_t unit) { return unit < units * 9 / 10 ? 0.1 : 30.0; }},
      {"rising", [](std::uint64_t unit) { return 8.0 * static_cast<double>(unit) / units; }},
      {"one in 50 at random 100x",
       [](std::uint64_t unit) { return std::mt19937_64(unit)() % 50 == 0 ? 100.0 : 1.0; }}};
  double worst = 0;
  for (const auto& [name, cost] : costs) {
    const double on_two = over_ideal(cost, 2);
    const double on_eight = over_ideal(cost, 8);
    fmt::print("{:25} {:.3f} of the ideal on 2 platforms, and {:.3f} on 8\n", name, on_two,
               on_eight);
    worst = std::max({worst, on_two, on_eight});
  }
  return bench::judge("worst time over the ideal", worst, 1.1, "x");
}

bool prices_many(const std::string& program, int options, double most_seconds) {
  const test::scratch directory;
  std::string text = "id,model,option,side,spot,strike,maturity,rate,volatility,accuracy\n";
  for (int n = 0; n < options; ++n) {
    text += fmt::format("o{},black_scholes,european,call,100,{},1,0.05,0.2,0.5\n", n,
                        80 + (40.0 * n / options));
  }
  directory.write("options.csv", text);
  const double start = now();
  const test::finished ended = test::run(
      {program, "options.csv"}, {"XDG_CACHE_HOME=" + directory.path().string()}, directory.path());
  const double seconds = now() - start;
  fmt::print("{}", ended.err.substr(ended.err.rfind('\n', ended.err.size() - 2) + 1));
  return bench::judge(fmt::format("ec-price on {} cheap options", options).c_str(), seconds,
                      most_seconds, " s") &&
         ended.status == 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::array are_met{balances(), prices_many(argv[1], 500, 1),
                           prices_many(argv[1], 100'000, 60)};
  return std::ranges::count(are_met, false) == 0 ? 0 : 1;
}
