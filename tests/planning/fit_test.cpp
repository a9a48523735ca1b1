// Significant points, from made-up samples.
#include "planning/measure/fit.hpp"

#include <functional>
#include <random>

#include "planning/runtime/cost_model.hpp"
#include "tests/support/check.hpp"

namespace {

using namespace ec::detail;
using namespace ec::detail::planning;
using cost = std::function<double(double)>;

double sorting(double n) { return 20e-9 + (3e-9 * n * std::log2(n + 1)); }

std::vector<sample> samples_of(const cost& seconds, int count) {
  std::vector<sample> samples;
  for (int i = 0; i < count; ++i) {
    const double n = std::round(std::expm1(14.0 * i / (count - 1)));
    samples.push_back({static_cast<std::uint64_t>(n), n, seconds(n)});
  }
  return samples;
}

double mean_error(const std::vector<sample>& samples, const cost& truth) {
  time_curve fitted;
  for (const significant_point& each : significant_points(samples, {}))
    fitted.push_back({each.metric, each.seconds});
  double sum = 0;
  for (const sample& each : samples_of(truth, 333))
    sum += std::abs((seconds_at(fitted, each.metric) / each.seconds) - 1);
  return sum / 333;
}

TEST_CASE("points are about alpha apart in time, from the least metric to the greatest") {
  const auto samples = samples_of([](double n) { return n + 1; }, 60);
  for (const double alpha : {0.1, 0.5}) {
    const auto points = significant_points(samples, {.alpha = alpha});
    CHECK(points.front().metric == 0);
    CHECK(points.back().metric == samples.back().metric);
    const std::size_t middle = points.size() / 2;
    CHECK(points[middle + 1].seconds / points[middle].seconds ==
          doctest::Approx(1 + alpha).epsilon(0.005));
  }
  CHECK(significant_points(samples_of([](double) { return 1.0; }, 60), {}).size() < 25);
}

TEST_CASE("noise, interruptions and a cliff leave the curve close to the truth") {
  std::mt19937 random(1);
  std::normal_distribution<double> noise(1, 0.03);
  const cost cliff = [](double n) { return sorting(n) * (n > 30000 ? 3 : 1); };
  CHECK(mean_error(samples_of(sorting, 42), sorting) < 0.01);
  CHECK(mean_error(
            samples_of(
                [&](double n) { return sorting(n) * noise(random) * (random() % 12 == 0 ? 9 : 1); },
                200),
            sorting) < 0.04);
  CHECK(mean_error(samples_of(cliff, 200), cliff) < 0.03);
}

TEST_CASE("confidence intervals cover the truth, and follow the samples and the level") {
  std::mt19937 random(2);
  std::normal_distribution<double> noise(0, 0.05);
  const cost noisy = [&](double n) { return (n + 1) * std::exp(noise(random)); };
  const auto width = [&](int count, double confidence) {
    const auto points = significant_points(samples_of(noisy, count), {.confidence = confidence});
    double sum = 0;
    double covered = 0;
    for (const significant_point& each : points) {
      sum += each.uncertainty;
      covered += std::abs(std::log(each.seconds / (each.metric + 1))) <= each.uncertainty ? 1 : 0;
    }
    CHECK(covered / static_cast<double>(points.size()) == doctest::Approx(confidence).epsilon(0.1));
    return sum / static_cast<double>(points.size());
  };
  CHECK(width(400, 0.95) < 0.6 * width(100, 0.95));
  CHECK(width(400, 0.6) < 0.6 * width(400, 0.95));
}

TEST_CASE("one or two samples give points that are not certain") {
  for (const std::vector<sample>& few :
       {std::vector<sample>{{5, 5, 1}}, std::vector<sample>{{5, 5, 1}, {9, 9, 2}}}) {
    const auto points = significant_points(few, {});
    CHECK(points.back().seconds == doctest::Approx(few.back().seconds));
    CHECK(std::isinf(points.back().uncertainty));
  }
}

TEST_CASE("crowding is taken out of code that it slows, and not out of code that it does not") {
  for (const double slowdown : {1.0, 1.6}) {
    std::mt19937 random(3);
    std::vector<sample> samples = samples_of(sorting, 120);
    std::vector<double> crowdings;
    for (sample& each : samples) {
      crowdings.push_back(random() % 3 != 0 ? 1.9 : 1);
      if (crowdings.back() > 1) each.seconds *= slowdown;
    }
    CHECK(mean_error(without_crowding(samples, crowdings, 1), sorting) < 0.03);
  }
}

TEST_CASE("the model foresees a cost that explodes") {
  cost_model history;
  for (const std::uint64_t n : {16U, 23U, 32U})
    history.add(static_cast<double>(n), 1e-12 * std::exp2(n));
  CHECK(history.foresee(45) > 100 * history.latest());
}

}  // namespace
