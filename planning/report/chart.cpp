#include "planning/report/chart.hpp"

#include <array>

#include "base/text.hpp"

namespace ec::detail::planning {
namespace {

// The picture, and the plot inside it.
constexpr double width = 960;
constexpr double height = 470;
constexpr double left = 64;
constexpr double right = width - 20;
constexpr double top = 40;
constexpr double bottom = height - 48;

/// The page's style sheet has this many, as c0 and so on.
constexpr std::size_t colours = 10;

std::string label_of(const series& each) {
  return shown_step{each.variant, resources_text(each.timed->resources)}.text();
}

class chart {
 public:
  chart(const std::vector<series>& drawn, html& out) : drawn_(drawn), out_(out) {
    for (const series& each : drawn) {
      least_ = std::min(least_, each.timed->points.front().metric);
      greatest_ = std::max(greatest_, each.timed->points.back().metric);
      for (const timed_point& point : each.timed->points) {
        lowest_ = std::min(lowest_, static_cast<int>(std::floor(std::log10(point.seconds))));
        highest_ = std::max(highest_, static_cast<int>(std::floor(std::log10(point.seconds))) + 1);
      }
    }
    greatest_ = std::max(greatest_, (2 * least_) + 1);
  }

  void draw_axes(const plan_view& plan, const std::string& axis) {
    for (int decade = lowest_; decade <= highest_; ++decade) {
      const double seconds = std::pow(10, decade);
      out_.add(
          R"(<path class="grid" d="M{} {:.1f}H{}"/><text x="{}" y="{:.1f}" text-anchor="end">{}</text>)",
          left, y(seconds), right, left - 8, y(seconds) + 4, plan.cost_text(seconds));
    }
    // Closer ticks for a short axis.
    const std::vector<double> leads =
        greatest_ / (least_ + 1) < 300 ? std::vector{1., 2., 5.} : std::vector{1.};
    std::vector<double> ticks{0};
    for (int decade = 0; std::pow(10, decade) <= greatest_; ++decade) {
      for (const double lead : leads) ticks.push_back(lead * std::pow(10, decade));
    }
    for (const double tick : ticks) {
      if (tick < least_ || tick > greatest_) continue;
      out_.add(
          R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}" text-anchor="middle">{4}</text>)",
          x(tick), top, bottom, bottom + 18,
          tick < 1e8 ? metric_text(tick) : fmt::format("{:.0e}", tick));
    }
    out_.add(R"(<text x="{}" y="{}" text-anchor="middle" class="axis">{}</text>)",
             (left + right) / 2, height - 8, axis);
  }

  void draw_envelope(const shown_table& choices) {
    std::string path;
    for (const shown_range& range : choices.ranges) {
      if (range.order.empty() || range.from > greatest_) continue;
      const double from = log_metric(std::max(range.from, least_));
      const double to = log_metric(std::min(range.below, greatest_));
      const int steps = 1 + static_cast<int>((to - from) * 12);
      for (int i = 0; i <= steps && from <= to; ++i) {
        const double metric = std::expm1(std::lerp(from, to, static_cast<double>(i) / steps));
        const double seconds = least_time(*range.order.front().variant, metric);
        if (std::isfinite(seconds)) path += step(i == 0, metric, seconds);
      }
    }
    out_.add(R"(<path class="envelope" d="{}"><title>The variant that is chosen</title></path>)",
             path);
  }

  void draw_crossovers(const shown_table& choices) {
    std::array<double, 2> free_from{};  // Labels take two rows, and are left out if both are full.
    for (std::size_t i = 1; i < choices.ranges.size(); ++i) {
      const auto& before = choices.ranges[i - 1].order;
      const shown_range& range = choices.ranges[i];
      if (before.empty() || range.order.empty() || before.front() == range.order.front() ||
          range.from < least_ || range.from > greatest_) {
        continue;
      }
      const std::string label = metric_text(range.from);
      out_.add(
          R"(<path class="crossover" d="M{:.1f} {}V{}"><title>Crossover at {}: from {} to {}</title></path>)",
          x(range.from), top - 4, bottom, label, before.front().text(), range.order.front().text());
      const double half = 4 * static_cast<double>(label.size() + 1);
      auto* const row = std::ranges::find_if(
          free_from, [&](double edge) { return edge <= x(range.from) - half; });
      if (row == free_from.end()) continue;
      *row = x(range.from) + half;
      out_.add(R"(<text class="axis" x="{:.1f}" y="{}" text-anchor="middle">{}</text>)",
               std::min(x(range.from), width - half), top - (row == free_from.begin() ? 10 : 25),
               label);
    }
  }

  void draw_curve(const series& each) {
    std::string line;
    for (const timed_point& point : each.timed->points)
      line += step(line.empty(), point.metric, point.seconds);
    std::string beyond;
    if (const timed_point& last = each.timed->points.back(); is_extrapolated(each)) {
      // It is straight, and ends at the edge of the plot.
      double metric = greatest_;
      while (metric > last.metric + 1 &&
             seconds_at(each.timed->points, metric) > std::pow(10, highest_))
        metric = std::max(metric * 0.9, last.metric);
      beyond = step(true, last.metric, last.seconds) +
               step(false, metric, seconds_at(each.timed->points, metric));
    }
    std::string dots;
    for (const sample& one : each.timed->samples)
      dots += step(true, one.metric, one.seconds) + "h0";
    out_.add(
        R"(<g class="series {}"><title>{}</title><path class="samples" d="{}"/><path class="curve" d="{}"/><path class="extrapolated" d="{}"/></g>)",
        style_of(each), label_of(each), dots, line, beyond);
  }

  void draw_legend(bool with_choices) {
    constexpr const char* item =
        R"(<li><svg viewBox="0 0 30 10" class="{}"><path class="{}" d="M2 5H28"/></svg>{} <span>{}</span></li>)";
    out_.add(R"(<ul class="legend">)");
    for (const series& each : drawn_) {
      out_.add(item, style_of(each), "curve", label_of(each),
               fmt::format("{} samples", each.timed->samples.size()));
    }
    if (std::ranges::any_of(drawn_, [&](const series& each) { return is_extrapolated(each); }))
      out_.add(item, "", "extrapolated", "extrapolated", "");
    if (with_choices) {
      out_.add(item, "", "envelope", "chosen envelope", "");
      out_.add(item, "", "crossover", "crossover", "");
    }
    out_.add("</ul>");
  }

 private:
  [[nodiscard]] bool is_extrapolated(const series& each) const {
    return !each.timed->bounded && each.timed->points.back().metric < greatest_;
  }

  [[nodiscard]] double x(double metric) const {
    const double part =
        (log_metric(metric) - log_metric(least_)) / (log_metric(greatest_) - log_metric(least_));
    return std::lerp(left, right, std::clamp(part, 0.0, 1.0));
  }

  [[nodiscard]] double y(double seconds) const {
    return std::lerp(bottom, top,
                     std::clamp((std::log10(seconds) - lowest_) / (highest_ - lowest_), 0.0, 1.0));
  }

  [[nodiscard]] std::string step(bool starts, double metric, double seconds) const {
    return fmt::format("{}{:.1f} {:.1f}", starts ? 'M' : 'L', x(metric), y(seconds));
  }

  [[nodiscard]] double least_time(const variant_state& variant, double metric) const {
    double least = INFINITY;
    for (const series& each : drawn_) {
      if (each.variant == &variant) least = std::min(least, seconds_at(each.timed->points, metric));
    }
    return least;
  }

  /// A colour for each variant. Dashes tell its resource sets apart, and variants that share a
  /// colour.
  [[nodiscard]] std::string style_of(const series& each) const {
    const auto earlier = std::ranges::count_if(drawn_.data(), &each, [&](const series& other) {
      return other.variant->index % colours == each.variant->index % colours;
    });
    return fmt::format("c{} d{}", each.variant->index % colours, earlier % 4);
  }

  const std::vector<series>& drawn_;
  html& out_;
  double least_ = INFINITY;
  double greatest_ = 0;
  /// Powers of ten of seconds.
  int lowest_ = 99;
  int highest_ = -99;
};

}  // namespace

void draw_chart(const plan_view& plan, const std::vector<series>& drawn, const shown_table* choices,
                const std::string& axis, html& out) {
  chart plot(drawn, out);
  out.add(R"(<figure><svg viewBox="0 0 {} {}" role="img" aria-label="Time against {}">)", width,
          height, axis);
  plot.draw_axes(plan, axis);
  if (choices != nullptr) {
    plot.draw_envelope(*choices);
    plot.draw_crossovers(*choices);
  }
  for (const series& each : drawn) plot.draw_curve(each);
  out.add("</svg>");
  plot.draw_legend(choices != nullptr);
  out.add("</figure>\n");
}

}  // namespace ec::detail::planning
