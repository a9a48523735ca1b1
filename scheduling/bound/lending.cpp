#include "scheduling/bound/lending.hpp"

#include <algorithm>
#include <cctype>

#include "dispatch/registry.hpp"

namespace ec::detail {
namespace {

/// True of all but arithmetic on names and sizes. A resource clause is itself one call.
bool may_read_elements(const clause_record& clause) {
  if (clause.kind == clause_class::configuration) return false;
  const std::string_view text = clause.text;
  const auto ends_a_value = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == ')';
  };
  bool has_own_call = clause.kind == clause_class::resource;
  char last = ' ';
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view before = text.substr(0, at);
    if (text[at] == '[' || (text[at] == '*' && !ends_a_value(last))) return true;
    if (text[at] == '(' && (ends_a_value(last) || last == '>') && !before.ends_with(".size") &&
        !before.ends_with(".size_bytes") && !before.ends_with(".empty") &&
        !before.ends_with("sizeof") && !std::exchange(has_own_call, false)) {
      return true;
    }
    if (text[at] != ' ') last = text[at];
  }
  return false;
}

std::vector<buffer_argument> lent_to(const call_state& call) {
  std::vector<buffer_argument> all = call.buffers();
  std::erase_if(all, [](const buffer_argument& each) { return !each.is_lent; });
  return all;
}

}  // namespace

bool keeps_spans_on_device(const variant_record& variant) {
  return std::ranges::count(traits_of(variant), std::string_view("spans_on_device")) != 0;
}

void settle_for_clauses(const call_state& call) {
  if (!call.lends) return;
  const ranking& ranked = current_ranking(call.bundle);
  const auto reads = [](const candidate& each) {
    return std::ranges::any_of(each.variant->record->clauses, may_read_elements);
  };
  if (std::ranges::none_of(ranked.usual, reads)) return;
  for (const buffer_argument& each : lent_to(call)) host_memory(each.range, access::in);
}

lent_spans::lent_spans(const call_state& call, const variant_record& variant, const lease& held) {
  if (!call.lends) return;
  lent_ = lent_to(call);
  if (held.devices != nullptr && keeps_spans_on_device(variant)) {
    for_jobs_.emplace(lent_);
    return;
  }
  for (const buffer_argument& each : lent_)
    host_memory(each.range, each.writes ? access::inout : access::in);
}

}  // namespace ec::detail
