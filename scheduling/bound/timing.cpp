#include "scheduling/bound/timing.hpp"

#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "planning/runtime/experience.hpp"
#include "planning/runtime/loaded.hpp"
#include "resources/devices/buffer_state.hpp"

namespace ec::detail {

run_timer::run_timer(const call_state& call, const variant_record& variant, bool is_plain) {
  const ranking& ranked = current_ranking(call.bundle);
  if (is_plain && ranked.learning != nullptr) return;  // That times its own calls.
  const auto found = std::ranges::find(ranked.usual, &variant,
                                       [](const candidate& each) { return each.variant->record; });
  const call_order order(ranked, call.args, false);
  if (ranked.plan != nullptr) {
    const auto expected = order.time_of(*found->variant, nullptr);
    if (expected && expected->calls == 0) return;
  }
  variant_ = found->variant;
  std::tie(key_, metric_) = order.key_and_metric();
  if (std::isnan(key_)) key_ = 0;
  moving_before_ = seconds_spent_moving();
  start_ = now();
}

void run_timer::note(const lease& held) const {
  constexpr unsigned stride = 64;
  constexpr double brief = 20e-6;
  if (variant_ == nullptr) return;
  const double whole = now() - start_;
  const double seconds = std::max(whole - (seconds_spent_moving() - moving_before_), whole / 20);
  // Noting a brief run costs as much as making it. Threads may lose each other's counts.
  const std::atomic_ref runs(variant_->bound_runs);
  const unsigned before = runs.load(std::memory_order_relaxed);
  runs.store(before + 1, std::memory_order_relaxed);
  const bool is_new = before < stride;
  if (is_new || seconds >= brief || before % stride == 0)
    planning::note_call(*variant_, key_, planning::resources_in(held), metric_, seconds, true);
}

}  // namespace ec::detail
