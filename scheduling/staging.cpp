// Uploading the data of a device's next task while another runs there.
#include <algorithm>

#include "base/cancellation.hpp"
#include "resources/devices/buffer_state.hpp"
#include "resources/devices/state.hpp"
#include "scheduling/bound/lending.hpp"
#include "scheduling/dependencies/overlap.hpp"
#include "scheduling/task_pool.hpp"

namespace ec::detail::scheduling {
namespace {

bool has_task_to_stage(const place& at) {
  return !at.queue.empty() && !at.queue.front()->is_staged &&
         std::ranges::any_of(at.busy_until, [](double end) { return end != 0; });
}

region on_host(const buffer_range& range) { return region::at(host_address(range), range.bytes); }

/// The task is ready, so no other changes what it covers. That cannot be said of the rest.
void upload_for(task_node& task, device& target, bool takes_lent, bool takes_spans) {
  footprint covered;
  task.call->cover(covered);
  const std::vector<buffer_argument> buffers = task.call->buffers();
  const visit_device visiting(target);
  for (const auto& [range, writes, is_lent] : buffers) {
    const auto has_it = [&, bytes = on_host(range)](const region& each) {
      return each.first == bytes.first;
    };
    const bool is_tracked = std::ranges::any_of(covered.contents, has_it) ||
                            std::ranges::any_of(covered.touches, has_it, &touch::where);
    // One that was never written is surely an output.
    if (range.bytes != 0 && is_tracked && (takes_lent || !is_lent) && !is_blank(*range.state))
      upload_ahead(range, target);
  }

  constexpr std::size_t least_bytes = 4096;
  for (const touch& each : covered.touches) {
    const region& bytes = each.where;
    if (!takes_spans || bytes == anywhere || bytes.count != 1 || bytes.length < least_bytes)
      continue;
    const bool may_change = std::ranges::any_of(covered.touches, [&](const touch& other) {
      return other.writes &&
             (other.owns != ownership::none ? !other.is_listed : overlap(other.where, bytes));
    });
    const auto meets = [&](const region& other) {
      return other.length != 0 && overlap(other, bytes);
    };
    if (may_change || std::ranges::any_of(covered.contents, meets) ||
        std::ranges::any_of(buffers, meets,
                            [](const buffer_argument& one) { return on_host(one.range); })) {
      continue;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto copy = borrow_as_buffer(reinterpret_cast<const void*>(bytes.first), bytes.length);
    const buffer_range whole{copy.get(), 0, bytes.length};
    upload_ahead(whole, target);
    task.staged.emplace_back(std::move(copy), whole);
  }
}

}  // namespace

void task_pool::stage_next(place& at) {
  if (!has_task_to_stage(at) || at.on_device->description().banked) return;
  if (at.has_stager) return at.to_stage.notify_one();
  at.has_stager = add_thread([this, &at, track = trace_.tracks.size()] { stage(at, track); });
  if (at.has_stager) trace_.tracks.push_back(std::string(at.name) + " uploads");
}

void task_pool::stage(place& at, std::size_t track) {
  const uncancellable in_the_pool;
  for (guard lock(mutex_);;) {
    at.to_stage.wait(lock, [&] { return stopping_ || has_task_to_stage(at); });
    if (stopping_) return;
    task_node& task = *at.queue.front();
    task.is_staged = true;
    // Whoever runs it or cancels it waits for this, so its memory stays.
    call_hold held(*task.call);
    if (!held || !task.staged.empty()) continue;
    const std::uint64_t number = task.number;
    const bool takes_lent = keeps_spans_on_device(*task.chosen->way.variant.state().record);
    const bool takes_spans = !task.chosen->seen->ignores_spans;
    lock.unlock();
    const transfer_log moved(options.trace);
    try {
      upload_for(task, *at.on_device, takes_lent, takes_spans);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the task will meet it too.
    }
    held.release();
    lock.lock();
    trace_.add(moved, number, track);
  }
}

}  // namespace ec::detail::scheduling
