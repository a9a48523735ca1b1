#include "dispatch/strategies.hpp"

#include <ec/strategy.hpp>
#include <set>

#include "base/text.hpp"
#include "dispatch/environment.hpp"
#include "dispatch/registry.hpp"

namespace ec::detail {
namespace {

[[gnu::tls_model("initial-exec")]] constinit thread_local strategy_frame* innermost = nullptr;

void warn_of_unknown(const ranking& ranked, std::string_view name, const char* strategy) {
  constexpr std::size_t most_warnings = 16;
  const std::scoped_lock lock(runtime_mutex());
  static auto* const warned = new std::set<std::string>;
  const bundle_state& bundle = *ranked.usual.front().variant->bundle;
  if (warned->size() >= most_warnings || !warned->insert(bundle.id + std::string(name)).second)
    return;
  std::vector<std::string> known;
  for (const candidate& each : ranked.usual) known.push_back(each.variant->name);
  print_line(printable("the strategy " + std::string(strategy) + " names an unknown variant of " +
                       bundle.name + ", '" + std::string(name) + "'" + suggestion(name, known)));
}

}  // namespace

__thread const consultation* consultation::current = nullptr;

steering steering_by(const ranking& ranked, std::string_view name, const char* strategy) {
  if (name.empty()) return {};
  const variant_state* qualified = nullptr;
  for (const candidate& each : ranked.usual) {
    if (each.variant->name == name) return {each.variant, strategy};
    if (qualified == nullptr && is_named(*each.variant->record, name)) qualified = each.variant;
  }
  if (qualified == nullptr) warn_of_unknown(ranked, name, strategy);
  return {qualified, strategy};
}

strategy_frame::strategy_frame(bundle_state& steered, chooser strategy)
    : bundle(steered), choose(strategy), outer(innermost) {
  innermost = this;
  ++bundle.scopes;
  bundle.needless_detours.store(0, std::memory_order_relaxed);
  if (bundle.record->detoured) return;
  // The flag is set last: whoever sees it relies on the wrapper having been told.
  const std::scoped_lock lock(runtime_mutex());
  bundle.record->publish(0, nullptr);
  bundle.record->detoured = true;
}

strategy_frame::~strategy_frame() {
  --bundle.scopes;
  innermost = outer;
}

strategy_frame* scope_for(const bundle_state& bundle) {
  if (!bundle.record->detoured.load(std::memory_order_relaxed) &&
      bundle.scopes.load(std::memory_order_relaxed) == 0)
    return nullptr;
  strategy_frame* at = innermost;
  while (at != nullptr && &at->bundle != &bundle) at = at->outer;
  return at != nullptr && !at->suspended ? at : nullptr;
}

// Telling the wrapper takes microseconds, so a scope in a loop must not do it each time round.
void note_detour(bundle_state& bundle) {
  constexpr unsigned calls_to_repay = 256;
  if (bundle.scopes.load(std::memory_order_relaxed) != 0 ||
      ++bundle.needless_detours < calls_to_repay)
    return;
  const std::scoped_lock lock(runtime_mutex());
  // A new scope counts itself and then reads the flag, so one of the two sees the other.
  bundle.record->detoured = false;
  if (bundle.scopes != 0) bundle.record->detoured = true;
  publish_ranking(bundle);
}

steering consult_strategies(const ranking& ranked, arguments args, strategy_frame* scope) {
  const consultation asking(*ranked.usual.front().variant->bundle->record);
  if (asking.is_nested()) return {};
  if (scope != nullptr) return steering_by(ranked, scope->choose(*scope, args), scope_strategy);
  for (const strategy_record* each : ranked.strategies) {
    const steering found = steering_by(ranked, each->choose(args), each->name);
    if (found.variant != nullptr) return found;
  }
  return {};
}

}  // namespace ec::detail
