#include "benchmarks/learning/runs.hpp"

#include <algorithm>
#include <cmath>
#include <ec/introspect.hpp>
#include <random>
#include <thread>

#include "base/clock.hpp"
#include "benchmarks/learning/work.hpp"

namespace {

using ec::detail::least_time;
using ec::detail::now;
using namespace work;

constexpr std::array variants{job_a, job_b, job_c, job_d};

std::size_t best_for(std::size_t n) {
  return static_cast<std::size_t>(
      std::ranges::min_element(costs, {}, [&](const cost& each) { return each.steps(n); }) -
      costs.begin());
}

/// Times every call, and samples the variants by Thompson's rule, as ClickHouse does. It is given
/// the same advantage: one bandit for each half octave.
class bandit {
 public:
  void call(std::size_t n) {
    auto& arms = by_size_.at(static_cast<std::size_t>(2 * std::log2(static_cast<double>(n))));
    const auto draw = [&](const arm& each) {
      return each.count < 2
                 ? -1 / (each.count + 1)
                 : each.total / each.count * (1 + (normal_(random_) / std::sqrt(each.count)));
    };
    std::array<double, variants.size()> drawn{};
    std::ranges::transform(arms, drawn.begin(), draw);
    const auto chosen = static_cast<std::size_t>(std::ranges::min_element(drawn) - drawn.begin());
    const double start = now();
    variants.at(chosen)(n, false);
    arms.at(chosen).total += (now() - start) / static_cast<double>(n);
    ++arms.at(chosen).count;
  }

 private:
  struct arm {
    double total = 0;
    double count = 0;
  };
  std::array<std::array<arm, variants.size()>, 64> by_size_{};
  std::minstd_rand random_;
  std::normal_distribution<double> normal_;
};

struct mix {
  /// Evenly spread in their logarithm. Small ones are gone through many times.
  std::vector<std::size_t> sizes;
  std::vector<std::size_t> best;
  std::size_t rounds;

  mix(double least_steps, double most_steps, double steps_in_all, unsigned seed) {
    std::mt19937_64 random(seed);
    std::uniform_real_distribution logarithm(std::log(least_steps), std::log(most_steps));
    double steps = 0;
    while (steps < steps_in_all && sizes.size() < 1 << 16) {
      const double wanted = std::exp(logarithm(random));
      double n = 0;
      for (const cost& each : std::span(costs).first(3))
        n = std::max(n, (wanted - static_cast<double>(each.fixed)) * 100 /
                            static_cast<double>(each.per_hundred));
      best.push_back(best_for(sizes.emplace_back(static_cast<std::size_t>(n))));
      steps += wanted;
    }
    rounds = static_cast<std::size_t>(std::max(std::round(steps_in_all / steps), 1.0));
  }

  template <class Call>
  void run(Call call) const {
    for (std::size_t round = 0; round < rounds; ++round) {
      for (std::size_t i = 0; i < sizes.size(); ++i) call(sizes[i], best[i]);
    }
  }
};

/// The arguments are: who chooses, the least and the most steps of a call, the steps in all, and
/// the threads.
double mixed_run(std::span<const std::string> words) {
  const std::string& chooser = words[0];
  const unsigned threads = static_cast<unsigned>(std::stoi(words[4]));
  std::vector<mix> mixes;
  for (unsigned i = 0; i < threads; ++i)
    mixes.emplace_back(std::stod(words[1]), std::stod(words[2]), std::stod(words[3]) / threads, i);
  const auto run = [&](const mix& own) {
    if (chooser == "best")
      own.run([](std::size_t n, std::size_t best) { variants.at(best)(n, false); });
    if (chooser == "job") own.run([](std::size_t n, std::size_t /*best*/) { job(n, false); });
    if (chooser == "trap") own.run([](std::size_t n, std::size_t /*best*/) { trap(n, false); });
    if (chooser == "bandit")
      own.run([peer = bandit()](std::size_t n, std::size_t /*best*/) mutable { peer.call(n); });
  };
  const double start = now();
  {
    std::vector<std::jthread> others;
    for (const mix& each : std::span(mixes).subspan(1)) others.emplace_back(run, std::cref(each));
    run(mixes.front());
  }
  return now() - start;
}

/// Until the new winner has had nine of ten calls.
double seconds_to_follow(std::size_t n) {
  for (const double end = now() + 1; now() < end;) job(n, false);
  const double start = now();
  for (int wins = 0; wins < 9 && now() < start + 10;) {
    wins = 0;
    for (int i = 0; i < 10; ++i) wins += job(n, true) == 3 ? 1 : 0;
    // A trial of a short call is a streak of them.
    for (int i = 0; n < 100'000 && i < 100; ++i) wins -= job(n, true) != 3 && i > 50 ? 1 : 0;
  }
  return now() - start;
}

template <auto Bundle>
[[gnu::noinline]] double seconds_for_calls() {
  const double start = now();
  for (int i = 0; i < 1'000'000; ++i) Bundle(100);
  return now() - start;
}

/// They take turns, and all of the time counts, so the probes do.
double settled_over_planned() {
  for (const double end = now() + 0.3; now() < end;)
    seconds_for_calls<learned>(), seconds_for_calls<planned>();
  double ours = 0;
  double theirs = 0;
  while (ours < 2) ours += seconds_for_calls<learned>(), theirs += seconds_for_calls<planned>();
  return ours / theirs;
}

/// Of the combination that a call would take, over the best.
template <auto Bundle>
double lag_of_choice(std::size_t n) {
  const std::string name = ec::bundle_of<Bundle>().select(n).name();
  const std::size_t values = name.find('<');
  return static_cast<double>(tuned_cost(name[values + 1] - '0', name[values + 4] - '0')) / 100;
}

/// The time until the choice has come within 3%, to stay there for a thousand calls.
template <auto Bundle>
double seconds_to_tune(std::size_t n) {
  const double start = now();
  double last_wrong = start;
  for (int right = 0; right < 1000 && now() < start + 10; ++right) {
    Bundle(n);
    if (lag_of_choice<Bundle>(n) > 1.03) last_wrong = now(), right = 0;
  }
  return last_wrong - start;
}

}  // namespace

double measure(std::span<const std::string> words) {
  const std::string& name = words.front();
  if (name == "step") return least_time(20, [] { take_steps(1'000'000); }) / 1e6;
  if (name == "mix") return mixed_run(words.subspan(1));
  if (name == "follow") return seconds_to_follow(static_cast<std::size_t>(std::stod(words[1])));
  if (name == "settled") return settled_over_planned();
  if (name == "tune")
    return words[1] == "few" ? seconds_to_tune<few>(100'000) : seconds_to_tune<many>(100'000);
  double worst = 0;
  for (std::size_t n = 1000; n <= 1'000'000; n *= 10)
    worst = std::max(worst, lag_of_choice<many>(n));
  return worst;
}
