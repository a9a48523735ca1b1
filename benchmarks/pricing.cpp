// Heston paths against the loop that one would write first, and models against what they predict.
#include <fmt/format.h>

#include <ec/pricing.hpp>
#include <ec/work/cluster.hpp>
#include <random>

#include "benchmarks/race.hpp"
#include "benchmarks/ratios.hpp"

namespace {

using namespace ec::pricing;

constexpr heston wild{100, 0.05, 0.09, 2, 0.09, 1, -0.3};
constexpr contract five_years{.strike = 100, .maturity = 5};

/// The same scheme, in floats too.
double plain_heston(std::size_t paths) {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  const auto dt = static_cast<float>(five_years.maturity / 1024);
  const auto [spot, rate, v0, kappa, theta, xi, rho] =
      std::array{100.F, .05F, .09F, 2.F, .09F, 1.F, -.3F};
  const float complement = std::sqrt(1 - (rho * rho));
  double sum = 0;
  for (std::size_t path = 0; path < paths; ++path) {
    float x = 0;
    float v = v0;
    for (int step = 0; step < 1024; ++step) {
      const float first = normal(random);
      const float second = normal(random);
      const float variance = std::max(v, 0.F);
      const float deviation = std::sqrt(variance * dt);
      x += ((rate - (variance / 2)) * dt) + (deviation * first);
      v += (kappa * (theta - variance) * dt) +
           (xi * deviation * ((rho * first) + (complement * second)));
    }
    sum += std::max((spot * std::exp(x)) - 100, 0.F);
  }
  return sum;
}

bool race_heston() {
  const ec::resource_limit one_core{{"cores", 1}};
  volatile double kept = 0;
  return bench::compare("1,024 Heston paths on one core",
                        {{"simulate", [&] { kept = simulate(wild, five_years, {0, 1024}).sum; }},
                         {"std::normal_distribution", [&] { kept = plain_heston(1024); }}},
                        {0.25});
}

struct task {
  std::variant<black_scholes, heston> model;
  contract option;
};

tally run_task(const task& given, std::uint64_t first, std::uint64_t count) {
  return std::visit(
      [&](const auto& model) { return simulate(model, given.option, {first, count}); },
      given.model);
}

/// The errors of one model, as fractions: of its latency, and of its accuracy.
std::pair<double, double> errors_of_a_model(const ec::work::platform& on, const task& priced) {
  ec::work::workload<task, tally> paths{"paths", run_task, std::plus(), &tally::scatter};
  // As in ec-price.
  paths.grain = [](const task& given) {
    return std::visit([&](const auto& model) { return (1U << 22U) / steps(model, given.option); },
                      given.model);
  };
  ec::work::cluster<task, tally> alone(paths, {}, {on});
  // An accuracy that the pilot does not reach, so that it is as long as a real job's.
  const double rough = run_task(priced, 0, 1 << 12).scatter();
  alone.trade_off({{"", priced, rough / 100}}, {.measures = false});
  const ec::work::task_model model = alone.models().begin()->second;

  const std::uint64_t units = 10 * model.platforms.begin()->second.benchmarked;
  const ec::work::timing seconds = alone.run({{"", priced, 0, units}}).jobs[0].seconds;
  // On paths that the pilot has not seen.
  const tally fresh = run_task(priced, model.pilot, 10 * model.pilot);
  return {(seconds.predicted / seconds.measured) - 1,
          ((*model.accuracy)(static_cast<double>(fresh.paths)) / fresh.scatter()) - 1};
}

}  // namespace

int main() {
  const bool is_fast = race_heston();
  const black_scholes calm{100, 0.05, 0.2};
  const heston mild{100, 0, 0.0384, 2.75, 0.035, 0.425, -0.4644};
  const std::pair<const char*, task> tasks[] = {
      {"Black-Scholes European", {calm, {.strike = 100, .maturity = 1}}},
      {"Black-Scholes Asian", {calm, {payoff::asian, side::call, 100, 1}}},
      {"Black-Scholes digital",
       {calm, {payoff::digital_double_barrier, side::call, 0, 1, 80, 120}}},
      {"Heston European", {wild, five_years}},
      {"Heston barrier", {wild, {payoff::barrier, side::call, 100, 5, 0, 120}}},
      {"Heston double barrier", {mild, {payoff::double_barrier, side::put, 100, 1, 80, 120}}}};
  std::vector<ec::work::platform> platforms = ec::work::default_platforms();
  platforms.push_back({"one core", {{"cores", 1}}});
  double worst = 0;
  std::vector<double> all;
  for (const ec::work::platform& on : platforms) {
    for (const auto& [name, priced] : tasks) {
      std::array<double, 5> latency{};
      double accuracy = 0;
      for (double& each : latency) {
        std::tie(each, accuracy) = errors_of_a_model(on, priced);
        all.push_back(each = std::abs(each));
      }
      std::ranges::sort(latency);
      fmt::print("{:9} {:23} latency {:4.1f}% (at worst {:4.1f}%), accuracy {:+4.1f}%\n", on.name,
                 name, 100 * latency[2], 100 * latency[4], 100 * accuracy);
      worst = std::max({worst, latency[2], std::abs(accuracy)});
    }
  }
  fmt::print("{} of {} single predictions of latency are within 10%\n",
             std::ranges::count_if(all, [](double each) { return each <= 0.1; }), all.size());
  return bench::judge("worst median error at ten times the size", 100 * worst, 10, "%") && is_fast
             ? 0
             : 1;
}
