#include "planning/report/winners.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace ec::detail::planning {
namespace {

class table_reader {
 public:
  table_reader(const plan_view& plan, const shown_table& table) : plan_(plan), table_(table) {}

  /// Its fastest profile on the usual inputs, or null.
  [[nodiscard]] const profile* best_of(const variant_state& variant, double metric) const {
    const profile* best = nullptr;
    const variant_entry* entry = plan_.entry_of(variant);
    for (const profile& each :
         entry != nullptr ? std::span(entry->profiles) : std::span<const profile>()) {
      if (each.key != table_.key || each.points.empty() || !each.inputs.empty()) continue;
      if (best == nullptr || seconds_at(each.points, metric) < seconds_at(best->points, metric))
        best = &each;
    }
    return best;
  }

  [[nodiscard]] std::string account_of(const shown_range& won) const {
    const variant_state& winner = *won.order.front().variant;
    // The middle of the part that was measured, on the axis of the curves.
    const double last = best_of(winner, won.from)->points.back().metric;
    const double high =
        std::max(std::min(won.below - (plan_.whole_numbers ? 1 : 0), last), won.from);
    double metric = std::expm1((log_metric(won.from) + log_metric(high)) / 2);
    if (plan_.whole_numbers) metric = std::round(metric);
    const double seconds = seconds_at(best_of(winner, metric)->points, metric);
    std::string text = fmt::format("{} at {}", plan_.cost_text(seconds), metric_text(metric));

    const auto after = std::ranges::upper_bound(table_.ranges, metric, {}, &shown_range::from);
    const variant_state* rival = nullptr;
    double rivals_seconds = INFINITY;
    for (const shown_step& step : after[after == table_.ranges.begin() ? 0 : -1].order) {
      const profile* timed = step.variant != &winner ? best_of(*step.variant, metric) : nullptr;
      if (timed == nullptr || timed->points.back().metric < metric ||
          seconds_at(timed->points, metric) >= rivals_seconds)
        continue;
      rival = step.variant;
      rivals_seconds = seconds_at(timed->points, metric);
    }
    if (rival != nullptr)
      text += fmt::format(", {:.2f}x as {} as {}", rivals_seconds / seconds,
                          plan_.source.entry->meter.empty() ? "fast" : "frugal", rival->name);
    if (const std::uint64_t calls = best_of(winner, metric)->learned_from)
      text += fmt::format("; learned from {} calls", metric_text(static_cast<double>(calls)));
    if (won.below > last + 1)
      text += fmt::format("; extrapolated past {}", metric_text(std::round(last)));
    return text;
  }

 private:
  const plan_view& plan_;
  const shown_table& table_;
};

}  // namespace

std::vector<winning_range> winners_of(const plan_view& plan, const shown_table& table) {
  const table_reader reader(plan, table);
  std::vector<winning_range> winners;
  std::vector<std::set<std::string>> ahead;
  for (const shown_range& range : table.ranges) {
    const auto first = std::ranges::find_if(range.order, [&](const shown_step& step) {
      return reader.best_of(*step.variant, range.from) != nullptr;
    });
    const std::vector<shown_step> winner(first, first + (first != range.order.end() ? 1 : 0));
    if (winners.empty() || winners.back().range.order != winner) {
      winners.push_back(
          {{range.from, 0, winner}, winner.empty() ? "nothing measured" : first->text(), {}});
      ahead.emplace_back();
    }
    winners.back().range.below = range.below;
    for (const shown_step& step : std::span(range.order.begin(), first))
      ahead.back().insert(step.variant->name);
  }
  for (std::size_t i = 0; i < winners.size(); ++i) {
    std::string& account = winners[i].account;
    if (!winners[i].range.order.empty()) account = reader.account_of(winners[i].range);
    if (ahead[i].empty()) continue;
    account += fmt::format("{}tried first, where they apply: {}", account.empty() ? "" : "; ",
                           fmt::join(ahead[i], ", "));
  }
  return winners;
}

}  // namespace ec::detail::planning
