#include <cstring>
#include <ec/introspect.hpp>
#include <set>
#include <stdexcept>

#include "base/text.hpp"
#include "dispatch/judge.hpp"

namespace ec {
namespace {

/// Marks the first applicable variant as the one selected.
explanation with_selection(explanation account) {
  const auto first = std::ranges::find(account.verdicts, outcome::applicable, &verdict::outcome);
  if (first != account.verdicts.end()) first->outcome = outcome::selected;
  return account;
}

bool can_run(const detail::candidate& tried, detail::arguments args) {
  detail::dry_lease asking;
  return judge(tried, args, asking.held).result == outcome::applicable;
}

}  // namespace

const std::string& variant::name() const { return state_->name; }
const std::string& variant::id() const { return state_->id; }
const std::vector<std::string>& variant::traits() const { return state_->traits; }
const std::vector<std::string>& variant::requirements() const { return state_->requirements; }
location variant::location() const { return state_->record->source.where; }
int variant::rank() const { return state_->record->rank; }
bool variant::may_decline() const { return state_->record->may_decline; }

any_bundle::any_bundle(detail::bundle_state& state) : state_(&state), record_(state.record) {}

const std::string& any_bundle::name() const { return state_->name; }
const std::string& any_bundle::id() const { return state_->id; }
location any_bundle::location() const { return state_->record->where; }
std::string_view any_bundle::metric() const { return state_->record->metric; }

std::vector<variant> any_bundle::variants() const {
  std::vector<variant> ranked;
  for (const detail::candidate& each : current_ranking(*state_).usual)
    ranked.emplace_back(*each.variant);
  return ranked;
}

variant any_bundle::find(std::string_view name) const {
  std::vector<std::string> known;
  const std::vector<variant> all = variants();
  if (const auto exact = std::ranges::find(all, name, &variant::name); exact != all.end())
    return *exact;
  for (const variant& each : all) {
    if (is_named(*each.state_->record, name)) return each;
    known.push_back(each.name());
  }
  throw std::invalid_argument(id() + " has no variant '" + std::string(name) + "'" +
                              detail::suggestion(name, known));
}

explanation any_bundle::explain_configuration() const {
  explanation account{id(), {}, current_ranking(*state_).plan_problem()};
  for (const detail::candidate& tried : current_ranking(*state_).usual) {
    detail::judgement judged{outcome::applicable};
    if (tried.unmet != nullptr) judged = {outcome::unsatisfied, tried.unmet};
    if (tried.rejection != nullptr) judged = {outcome::rejected};
    if (tried.variant->disabled) judged = {outcome::disabled};
    account.verdicts.push_back(word(tried, judged));
  }
  return with_selection(std::move(account));
}

std::vector<variant> any_bundle::applicable_to(detail::arguments args) const {
  std::vector<variant> found;
  for (const detail::candidate& tried : detail::call_order(current_ranking(*state_), args)) {
    const variant each(*tried.variant);
    if (std::ranges::count(found, each) == 0 && can_run(tried, args)) found.push_back(each);
  }
  return found;
}

variant any_bundle::select_for(detail::arguments args) const {
  detail::dry_lease asking;
  return select_into(args, asking.held);
}

variant any_bundle::select_into(detail::arguments args, detail::lease& held) const {
  for (;;) {
    std::optional<variant> worth_waiting_for;
    for (const detail::candidate& tried : detail::call_order(current_ranking(*state_), args)) {
      const detail::judgement judged = judge(tried, args, held);
      if (judged.result == outcome::applicable) return variant(*tried.variant);
      if (judged.is_put_off && !worth_waiting_for) worth_waiting_for.emplace(*tried.variant);
    }
    if (worth_waiting_for) return *worth_waiting_for;
    // If the explanation finds one after all, a resource has come free meanwhile.
    const explanation account = explain_for(args);
    if (std::ranges::count(account.verdicts, outcome::selected, &verdict::outcome) == 0) {
      throw no_variant(account.str());
    }
  }
}

explanation any_bundle::explain_for(detail::arguments args) const {
  explanation account{id(), {}, current_ranking(*state_).plan_problem()};
  const detail::call_order order(current_ranking(*state_), args);
  for (const detail::candidate& tried : order) {
    const auto earlier =
        std::ranges::find(account.verdicts, variant(*tried.variant), &verdict::variant);
    if (earlier != account.verdicts.end() && earlier->outcome == outcome::applicable) continue;
    std::string refusal;
    detail::dry_lease asking;
    detail::lease& held = asking.held;
    held.why = &refusal;
    const detail::judgement judged = judge(tried, args, held);
    add_verdict(account, word(tried, judged, std::move(refusal)), tried, order, held);
    verdict& said = account.verdicts.back();
    const std::scoped_lock lock(detail::runtime_mutex());
    if (said.outcome == outcome::applicable && !tried.variant->last_decline.empty()) {
      said.note += (said.note.empty() ? "" : "; ") +
                   ("it declined an earlier call: " + tried.variant->last_decline);
    }
  }
  return with_selection(std::move(account));
}

std::optional<std::chrono::duration<double>> any_bundle::estimate_for(
    const variant& which, detail::arguments args) const {
  const detail::variant_state& wanted = own(which);
  const detail::call_order order(current_ranking(*state_), args, false);
  auto expected = order.time_of(wanted, nullptr);
  if (!expected) return std::nullopt;
  for (const detail::candidate& tried : order) {
    detail::dry_lease asking;
    detail::lease& held = asking.held;
    if (tried.variant != &wanted || judge(tried, args, held).result != outcome::applicable)
      continue;
    expected = order.time_of(wanted, held);
    break;
  }
  return expected ? std::optional(std::chrono::duration<double>(expected->seconds)) : std::nullopt;
}

const detail::variant_state& any_bundle::own(const variant& which) const {
  if (which.state_->bundle != state_) {
    throw std::invalid_argument(which.id() + " is not a variant of " + id());
  }
  return *which.state_;
}

detail::selection any_bundle::restricted_to(const variant& only) const {
  return detail::selection(*state_->record, own(only).record);
}

const void* any_bundle::resolved(const variant& chosen) const {
  const detail::variant_record& record = *chosen.state_->record;
  if (record.resolved == 0) return record_->entry;
  return static_cast<void (*const*)()>(record.function) + (record.resolved - 1);
}

const void* detail::interned(const char* text) {
  const std::scoped_lock lock(runtime_mutex());
  static auto* const known = new std::set<std::string>;
  return &*known->emplace(text).first;
}

std::vector<any_bundle> bundles() {
  const std::scoped_lock lock(detail::runtime_mutex());
  std::vector<any_bundle> found;
  for (detail::bundle_state* bundle : detail::loaded_bundles()) found.emplace_back(*bundle);
  std::ranges::stable_sort(found, {}, &any_bundle::id);
  return found;
}

detail::bundle_state& detail::bundle_at(const void* address) {
  const std::scoped_lock lock(runtime_mutex());
  for (bundle_state* bundle : loaded_bundles()) {
    const bundle_record& record = *bundle->record;
    if (record.identity != nullptr
            ? record.identity() == address
            : std::memcmp(record.entry, static_cast<const void*>(&address), sizeof address) == 0)
      return *bundle;
  }
  throw std::invalid_argument(
      "ec::bundle_of: this function is not a bundle; name the one marked EC_BUNDLE, or one "
      "of its EC_INSTANCES");
}

}  // namespace ec
