#include "scheduling/brief_tasks.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "dispatch/registry.hpp"

namespace ec::detail::scheduling {

std::optional<brief_choices::kind> brief_choices::kind_of(const call_state& call) {
  const bundle_record& record = *call.bundle.record;
  const shortcuts* ways = record.quick.load(std::memory_order_acquire);
  if (ways == nullptr || ways->strategies != 0 || ways->all.size() > 64 || call.lends ||
      record.detoured.load(std::memory_order_relaxed)) {
    return std::nullopt;
  }
  kind found{ways, 0, 0, 0};
  for (const shortcut& each : ways->all)
    found.admitted = (found.admitted << 1) | (each.admits(call.args) ? 1U : 0U);
  if (const planning_record* planning = record.planning) {
    if (planning->key.value != nullptr) found.key = planning->key.value(call.args);
    if (planning->metric.value != nullptr)
      found.magnitude =
          static_cast<int>(std::bit_cast<std::uint64_t>(planning->metric.value(call.args)) >> 52);
  }
  return std::isnan(found.key) ? std::nullopt : std::optional(found);
}

std::size_t brief_choices::slot_of(const kind& wanted) const {
  const std::uint64_t mixed = reinterpret_cast<std::uintptr_t>(wanted.ways) + wanted.admitted +
                              std::rotl(std::bit_cast<std::uint64_t>(wanted.key), 32) +
                              (static_cast<std::uint64_t>(wanted.magnitude) << 12);
  for (std::size_t slot = (mixed * 0x9e3779b97f4a7c15U) >> 32;; ++slot) {
    const entry* there = table_[slot % table_.size()].load(std::memory_order_acquire);
    if (there == nullptr || there->of == wanted) return slot % table_.size();
  }
}

bool brief_choices::note(const kind& of, const variant_state& best) {
  const auto way = std::ranges::find(of.ways->all, &best, &shortcut::state);
  if (way == of.ways->all.end() || !way->is_direct) return false;
  std::atomic<entry*>& slot = table_[slot_of(of)];
  if (entry* known = slot.load()) return known->variant = best.record, true;
  if (entries_.size() == table_.size() / 2) return false;
  entry& made = entries_.emplace_back();
  made.of = of;
  made.variant = best.record;
  slot.store(&made, std::memory_order_release);
  return true;
}

void brief_queues::push(std::size_t to, std::span<task_node* const> tasks) {
  lane& own = lanes_[to];
  const std::scoped_lock lock(own.mutex);
  for (task_node* each : tasks) own.tasks.push_back(each);
  own.size.store(own.size.load(std::memory_order_relaxed) + tasks.size(),
                 std::memory_order_relaxed);
}

task_node* brief_queues::take(std::size_t own) {
  std::array<task_node*, 64> taken;
  // Its own, the inbox, and then the others'.
  for (std::size_t step = 0; step < lanes_.size(); ++step) {
    lane& from = lanes_[step == 0 ? own : step == 1 ? inbox() : (own + step - 1) % inbox()];
    if (from.size.load(std::memory_order_relaxed) == 0) continue;
    std::unique_lock lock(from.mutex);
    const std::size_t size = from.size.load(std::memory_order_relaxed);
    const std::size_t count =
        std::min(step == 0 ? 1 : taken.size(), step == 1 ? size : (size + 1) / 2);
    if (count == 0) continue;
    for (std::size_t i = 0; i < count; ++i) taken[i] = from.tasks.front(), from.tasks.pop_front();
    from.size.store(size - count, std::memory_order_relaxed);
    if (step == 0 && size > 2) {
      prefetch(from.tasks[1], 3);
      prefetch_call(*from.tasks[0]);
    }
    lock.unlock();
    if (count > 1) push(own, std::span(taken).subspan(1, count - 1));
    return taken[0];
  }
  return nullptr;
}

bool brief_queues::seem_empty() const {
  return std::ranges::all_of(
      lanes_, [](const lane& each) { return each.size.load(std::memory_order_relaxed) == 0; });
}

bool brief_queues::are_empty() {
  return std::ranges::all_of(lanes_, [](lane& each) {
    const std::scoped_lock lock(each.mutex);
    return each.tasks.empty();
  });
}

}  // namespace ec::detail::scheduling
