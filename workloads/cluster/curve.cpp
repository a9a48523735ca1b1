// A curve as a table, and as a plot.
#include <algorithm>
#include <cmath>
#include <ec/work/curve.hpp>

#include "base/html.hpp"
#include "base/text.hpp"

namespace ec::work {
namespace {

/// Logarithmic if the values span a wide range.
class axis {
 public:
  axis(const std::vector<double>& values, double start, double end) : start_(start), end_(end) {
    const auto [least, most] =
        values.empty() ? std::ranges::min_max_result{0.0, 1.0} : std::ranges::minmax(values);
    is_log_ = least > 0 && most > 5 * least;
    const double margin = most > least ? (scaled(most) - scaled(least)) / 20 : (most / 20) + 1e-9;
    low_ = scaled(least) - margin;
    high_ = scaled(most) + margin;
  }

  double operator()(double value) const {
    return std::lerp(start_, end_, (scaled(value) - low_) / (high_ - low_));
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> all;
    for (const double part : {0.05, 0.275, 0.5, 0.725, 0.95}) {
      const double at = std::lerp(low_, high_, part);
      all.push_back(
          detail::number_in<double>(detail::significant_digits(is_log_ ? std::exp(at) : at, 3))
              .value_or(0));
    }
    return all;
  }

 private:
  [[nodiscard]] double scaled(double value) const { return is_log_ ? std::log(value) : value; }

  double start_;
  double end_;
  bool is_log_;
  double low_;
  double high_;
};

}  // namespace

std::string as_table(const curve& shown) {
  using detail::duration_text;
  constexpr std::string_view row = "{:>18} {:>10} {:>12} {:>12} {:>12}\n";
  std::string text = fmt::format(row, detail::printable(shown.name), "measured", "least time",
                                 "predicted", "measured");
  for (const curve_point& each : shown.points) {
    text += fmt::format(row, fmt::format("{:.4g}", each.bound),
                        each.measured_value ? fmt::format("{:.4g}", *each.measured_value) : "-",
                        duration_text(each.least_seconds), duration_text(each.predicted_seconds),
                        each.measured_seconds ? duration_text(*each.measured_seconds) : "-");
  }
  return text;
}

std::string as_svg(const curve& shown) {
  std::vector<curve_point> points = shown.points;
  std::ranges::sort(points, {}, &curve_point::bound);
  std::vector<double> values;
  std::vector<double> times;
  for (const curve_point& each : points) {
    values.insert(values.end(), {each.bound, each.measured_value.value_or(each.bound)});
    times.insert(times.end(),
                 {each.predicted_seconds, each.measured_seconds.value_or(each.predicted_seconds)});
  }
  const axis x(values, 80, 620);
  const axis y(times, 350, 30);
  detail::html svg;
  svg.add(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 400" font-family="sans-serif" font-size="12">
<title>Time against {0}</title><rect width="640" height="400" fill="white"/>
<text x="350" y="390" text-anchor="middle">{0}</text>
<text x="620" y="18" text-anchor="end"><tspan fill="#0072b2">&#9472; predicted</tspan> <tspan fill="#d55e00">&#9679; measured</tspan></text>
)",
      detail::printable(shown.name));
  for (const double tick : x.ticks()) {
    svg.add(
        R"(<path d="M{0:.1f} 30V350" stroke="#ddd"/><text x="{0:.1f}" y="368" text-anchor="middle">{1}</text>
)",
        x(tick), tick);
  }
  for (const double tick : y.ticks()) {
    svg.add(
        R"(<path d="M80 {0:.1f}H620" stroke="#ddd"/><text x="74" y="{0:.1f}" dy="4" text-anchor="end">{1}</text>
)",
        y(tick), detail::duration_text(tick));
  }
  svg.add_trusted(R"(<polyline fill="none" stroke="#0072b2" stroke-width="2" points=")");
  for (const curve_point& each : points)
    svg.add("{:.1f},{:.1f} ", x(each.bound), y(each.predicted_seconds));
  svg.add_trusted("\"/>\n");
  for (const curve_point& each : points) {
    if (!each.measured_seconds) continue;
    svg.add(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" fill="#d55e00"/>
)",
            x(each.measured_value.value_or(each.bound)), y(*each.measured_seconds));
  }
  svg.add_trusted("</svg>\n");
  return std::move(svg).text();
}

}  // namespace ec::work
