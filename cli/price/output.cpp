#include "cli/price/output.hpp"

#include <unistd.h>

#include <utility>

#include "base/clock.hpp"
#include "base/files/json.hpp"
#include "base/text.hpp"

namespace ec::cli {

using namespace detail;
namespace {

/// Seven digits, or as many as it takes for their rounding not to widen the interval.
std::string price_text(const ec::pricing::tally& of) {
  const double needed = std::ceil(std::log10(std::abs(of.price()) / of.half_width())) + 3;
  return significant_digits(of.price(), needed > 7 ? static_cast<int>(std::min(needed, 17.0)) : 7);
}

std::string time_text(double seconds) { return seconds > 0 ? duration_text(seconds) : "-"; }

}  // namespace

void print_json(const std::vector<position>& portfolio, const price_report& done) {
  fmt::print("[");
  for (std::size_t i = 0; i < portfolio.size(); ++i) {
    const ec::pricing::tally& result = done.results[i];
    fmt::print(R"({}  {{"id": {}, "price": {}, "half_width": {}, "paths": {}, "steps": {}, )"
               R"("predicted_seconds": {:.4g}, "actual_seconds": {:.4g}}})",
               i > 0 ? ",\n" : "\n", files::json_string(portfolio[i].id), result.price(),
               result.half_width(), result.paths, done.steps[i], done.jobs[i].seconds.predicted,
               done.jobs[i].seconds.measured);
  }
  fmt::print("\n]\n");
}

void print_table(const std::vector<position>& portfolio, const price_report& done) {
  std::size_t width = 2;
  for (const position& each : portfolio)
    width = std::max(width, std::min<std::size_t>(each.id.size(), 40));
  fmt::print("{:{}} {:>12} {:>11} {:>12} {:>10} {:>10}\n", "id", width, "price", "half-width",
             "paths", "predicted", "actual");
  for (std::size_t i = 0; i < portfolio.size(); ++i) {
    const ec::pricing::tally& result = done.results[i];
    fmt::print("{:{}} {:>12} {:11.3g} {:12} {:>10} {:>10}\n", printable(portfolio[i].id), width,
               price_text(result), result.half_width(), result.paths,
               time_text(done.jobs[i].seconds.predicted), time_text(done.jobs[i].seconds.measured));
  }
}

void print_platforms(const price_report& done) {
  if (done.resumed > 0) tell("resumed: {} paths were in the checkpoint\n", done.resumed);
  for (const auto& [name, used] : done.platforms) {
    tell("{}: {} paths, predicted {}, actual {}\n", printable(name), used.units,
         time_text(used.seconds.predicted), time_text(used.seconds.measured));
  }
  tell("in all: predicted {}, actual {}\n", time_text(done.seconds.predicted),
       time_text(done.seconds.measured));
}

void print_shortfalls(const std::vector<position>& portfolio, const price_report& done) {
  for (std::size_t i = 0; i < portfolio.size(); ++i) {
    if (done.shortfalls[i].empty()) continue;
    tell("ec-price: error: {}: an accuracy of {} cannot be had: {}; its half-width is {:.3g}\n",
         shown(portfolio[i].id), portfolio[i].accuracy, done.shortfalls[i],
         done.results[i].half_width());
  }
}

void progress_line::show(const ec::work::progress& reached) {
  if (now() < next_) return;
  is_drawn_ = isatty(STDERR_FILENO) != 0;
  next_ = now() + (is_drawn_ ? 0.1 : 2);
  tell("{:12} {:3.0f}%{}", reached.stage, 100 * reached.fraction, is_drawn_ ? '\r' : '\n');
}

void progress_line::erase() {
  if (std::exchange(is_drawn_, false)) tell("{:17}\r", "");
}

}  // namespace ec::cli
