#include "planning/report/page.hpp"

#include <map>
#include <utility>

#include "planning/report/chart.hpp"
#include "planning/report/winners.hpp"
#include "planning/runtime/files.hpp"

namespace ec::detail::planning {
namespace {

constexpr std::string_view style = R"(<style>
:root { color-scheme: light dark; --ink: #1c2128; --soft: #5c6570; --rule: #dde1e6; --paper: #fff; --bad: #b42318 }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e8ec; --soft: #9aa4af; --rule: #343b44; --paper: #14181d; --bad: #ff8a80 } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 980px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em; margin-bottom: 0 }
h2 { font: 600 1.1em ui-monospace, monospace; margin: 2.5em 0 0; padding-top: 1em; border-top: 1px solid var(--rule) }
h3 { font-size: 1em; margin: 1.5em 0 0 }
a { color: inherit }
.aside, .legend span, td span { color: var(--soft) }
.bad { color: var(--bad) }
figure { margin: 1em 0 }
table { border-collapse: collapse; margin: 1em 0; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: .25em 1.5em .25em 0; border-bottom: 1px solid var(--rule) }
td:first-child { white-space: nowrap; width: 1% }
text { font-size: 12px; fill: var(--soft) }
text.axis { fill: var(--ink) }
path { fill: none; stroke-linecap: round; stroke-linejoin: round }
.grid { stroke: var(--rule) }
.curve { stroke: currentColor; stroke-width: 1.8 }
.extrapolated { stroke: currentColor; stroke-width: 1; stroke-dasharray: 2 6; opacity: .7 }
.samples { stroke: currentColor; stroke-width: 3.5; opacity: .35 }
.series:hover .curve { stroke-width: 4 }
.envelope { stroke: #f2c21b; stroke-width: 10; opacity: .4 }
.crossover { stroke: var(--soft); stroke-dasharray: 3 4 }
.legend { display: flex; flex-wrap: wrap; gap: .1em 1.5em; list-style: none; padding: 0; margin: 0; font-size: .9em }
.legend svg { width: 30px; height: 10px; margin-right: .4em }
.d1 .curve { stroke-dasharray: 7 5 } .d2 .curve { stroke-dasharray: 1 4 } .d3 .curve { stroke-dasharray: 9 4 1 4 }
.c0 { color: #2f7ed8 } .c1 { color: #e0661b } .c2 { color: #1f9d6b } .c3 { color: #c94fa0 } .c4 { color: #8463d6 }
.c5 { color: #a3803a } .c6 { color: #18a5bd } .c7 { color: #d9414a } .c8 { color: #7d9b1f } .c9 { color: #808b98 }
</style>)";

void write_ranges(const plan_view& plan, const shown_table& table, html& out) {
  out.add("<table><tr><th>{}<th>Winner</tr>\n", plan.bundle.metric());
  for (const winning_range& each : winners_of(plan, table)) {
    out.add("<tr><td>{}<td><b>{}</b> <span>{}</span></tr>\n", plan.range_text(each.range),
            each.name, each.account);
  }
  out.add("</table>\n<details><summary>The whole order</summary><table>\n");
  for (const shown_range& range : table.ranges) {
    std::string rest;
    for (std::size_t i = 1; i < range.order.size(); ++i)
      rest += (i == 1 ? ", then " : ", ") + range.order[i].text();
    out.add("<tr><td>{}<td><b>{}</b><span>{}</span></tr>\n", plan.range_text(range),
            range.order.empty() ? "nothing" : range.order.front().text(), rest);
  }
  out.add("</table></details>\n");
}

void write_table(const plan_view& plan, const shown_table& table, html& out) {
  if (const std::string key = plan.key_text(table.key); !key.empty()) out.add("<h3>{}</h3>\n", key);
  // Only curves from the same inputs share a chart. The usual inputs have no name.
  std::map<std::string, std::vector<series>> by_inputs;
  std::vector<std::vector<series>> on_own_axes;
  for (const variant_state& variant : plan.bundle.state().variants) {
    const variant_entry* entry = plan.entry_of(variant);
    if (entry == nullptr || !entry->rejected.empty()) continue;
    auto* own = variant.planning->metric.value != nullptr ? &on_own_axes.emplace_back() : nullptr;
    for (const profile& each : entry->profiles) {
      if (each.key != table.key || each.points.empty()) continue;
      (own != nullptr ? *own : by_inputs[each.inputs]).push_back({&variant, &each});
    }
  }
  std::erase_if(on_own_axes, [](const auto& group) { return group.empty(); });
  const bool by_table = on_own_axes.empty();
  shown_table choices{table.key, {}, table.measured_to};
  for (const winning_range& each : winners_of(plan, table)) choices.ranges.push_back(each.range);
  for (const auto& [inputs, group] : by_inputs) {
    if (!inputs.empty()) {
      out.add(
          "<p class=\"aside\">On the inputs of {}, which place the variants that the others do "
          "not suit:</p>\n",
          inputs);
    }
    draw_chart(plan, group, by_table && inputs.empty() ? &choices : nullptr,
               plan.planning->metric.text, out);
  }
  for (const auto& group : on_own_axes) {
    draw_chart(plan, group, nullptr, group.front().variant->planning->metric.text, out);
  }
  if (by_table) return write_ranges(plan, table, out);
  out.add(
      "<p class=\"aside\">Variants have metrics of their own, so each call compares their "
      "estimates.</p>\n");
}

/// The variants that have no curve, and why.
void write_absent(const plan_view& plan, html& out) {
  bool any = false;
  for (const candidate& each : current_ranking(plan.bundle.state()).usual) {
    const variant_entry* entry = plan.entry_of(*each.variant);
    const bool rejected = entry != nullptr && !entry->rejected.empty();
    if (!rejected && (plan.tables.empty() || (entry != nullptr && !entry->profiles.empty())))
      continue;
    if (!std::exchange(any, true)) out.add("<table><tr><th>Variant<th>Why it has no curve</tr>\n");
    const location where = each.variant->record->source.where;
    out.add("<tr><td>{}<td><b class=\"{}\">{}</b> {} <span>({}:{})</span></tr>\n",
            each.variant->name, rejected ? "bad" : "", rejected ? "Rejected:" : "Not measured:",
            rejected                                        ? entry->rejected
            : entry != nullptr && !entry->unchecked.empty() ? entry->unchecked
                                                            : "it keeps its static place",
            where.file, where.line);
  }
  if (any) out.add("</table>\n");
}

}  // namespace

std::string report_page(const std::string& title, const std::vector<plan_view>& plans) {
  html out;
  out.add(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>The plan for {}</title>
)",
          title);
  out.add_trusted(style);
  out.add(
      "</head><body>\n<h1>The plan for {}</h1>\n<p class=\"aside\">{}, {} cores. Times are for one "
      "call, transfers included.</p>\n",
      title, this_machine().cpu, this_machine().cores);
  if (plans.size() > 1) {
    out.add("<ul>");
    for (std::size_t i = 0; i < plans.size(); ++i)
      out.add("<li><a href=\"#b{}\">{}</a></li>", i, plans[i].bundle.id());
    out.add("</ul>\n");
  }
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const plan_view& plan = plans[i];
    out.add("<h2 id=\"b{}\">{}</h2>\n", i, plan.bundle.id());
    if (plan.tables.empty()) out.add("<p>The static ranking serves: {}.</p>\n", plan.absence());
    for (const shown_table& table : plan.tables) write_table(plan, table, out);
    write_absent(plan, out);
  }
  out.add("</body></html>\n");
  return std::move(out).text();
}

}  // namespace ec::detail::planning
