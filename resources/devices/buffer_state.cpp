#include "resources/devices/buffer_state.hpp"

#include <boost/icl/interval_set.hpp>
#include <cstdlib>
#include <list>

#include "base/clock.hpp"
#include "base/runtime_lock.hpp"
#include "dispatch/environment.hpp"
#include "resources/devices/pending.hpp"
#include "resources/devices/poison.hpp"
#include "resources/devices/state.hpp"
#include "resources/devices/transaction.hpp"
#include "resources/devices/transfers.hpp"

namespace ec::detail {
namespace {

using interval = boost::icl::right_open_interval<std::size_t>;
using byte_set = boost::icl::interval_set<std::size_t, std::less, interval>;

interval bytes_of(const buffer_range& range) { return {range.offset, range.offset + range.bytes}; }

constinit thread_local double moving_on_this_thread = 0;

/// Adds the time until its end to what is known of a device's speed.
class timed_move : immovable {
 public:
  timed_move(device& with, const byte_set& moved) : with_(with.state()) {
    with_.bytes_moved += static_cast<double>(length(moved));
  }
  ~timed_move() {
    const double seconds = now() - start_;
    with_.seconds_moving += seconds;
    moving_on_this_thread += seconds;
  }

 private:
  device_state& with_;
  double start_ = now();
};

/// A destructor cannot throw, and to go on would leave the caller with old data as its result.
[[noreturn]] void stop_for(const error& failure) {
  print_line("error: an adopted buffer's data could not be written back to its device (" +
             std::string(failure.what()) + "); call flush() first, to get this as an exception");
  std::abort();
}

}  // namespace

class buffer_state : public std::enable_shared_from_this<buffer_state>, immovable {
 public:
  struct copy {
    device* owner;
    block memory;
    /// Nothing if it was adopted, and so is never evicted.
    std::optional<residents::handle> listed;
    byte_set valid{};
  };

  // calloc, so that pages which the host never touches are never made.
  explicit buffer_state(std::size_t bytes)
      : whole(0, bytes), on_host(whole), storage_(std::calloc(bytes + buffer_alignment, 1)) {
    if (storage_ == nullptr) throw std::bad_alloc();
    const auto address = reinterpret_cast<std::uintptr_t>(storage_);
    host = static_cast<std::byte*>(storage_) + (-address % buffer_alignment);
  }

  buffer_state(const void* borrowed, std::size_t bytes)
      : whole(0, bytes),
        host(static_cast<std::byte*>(const_cast<void*>(borrowed))),
        on_host(whole),
        blank(false),
        storage_(nullptr) {}

  ~buffer_state() {
    try {
      flush();
    } catch (const error& failure) {
      if (!has_failed_to_flush && std::uncaught_exceptions() == 0 && forks_ == forks_so_far())
        stop_for(failure);
    }
    for (const copy& each : copies) {
      if (each.listed) give_up(each);
    }
    std::free(storage_);
  }

  static void give_up(const copy& own) {
    own.owner->state().blocks.give(own.memory);
    own.owner->state().copies.remove(*own.listed);
  }

  copy* find(const device* owner, int bank) {
    const auto found = std::ranges::find_if(
        copies, [&](const copy& each) { return each.owner == owner && each.memory.bank == bank; });
    return found != copies.end() ? &*found : nullptr;
  }

  /// Makes one if need be, and lets go of the lock meanwhile, since that may evict another buffer.
  copy& copy_on(device& target, int bank, std::unique_lock<std::recursive_mutex>& lock) {
    if (copy* there = find(&target, bank)) return *there;
    lock.unlock();
    const block memory = target.state().blocks.take(whole.upper(), bank);
    lock.lock();
    if (copy* there = find(&target, bank)) return target.state().blocks.give(memory), *there;
    return copies.emplace_back(
        copy{&target, memory, target.state().copies.add({weak_from_this(), bank, memory.bytes})});
  }

  void bring_to_host(const byte_set& wanted) {
    std::string failure = "a kernel failed while it held the only copy";
    for (const copy& source : copies) {
      const byte_set pieces = (wanted - on_host) & source.valid;
      if (pieces.empty()) continue;
      try {
        // The job that is running may be on another device, and has not failed.
        const transaction::suspension not_its_failure;
        const visit_device visiting(*source.owner);
        const timed_move timed(*source.owner, pieces);
        for (const interval& piece : pieces) {
          download(*source.owner, source.memory.handle, piece.lower(), host + piece.lower(),
                   piece.upper() - piece.lower());
          on_host += piece;
        }
      } catch (const error& cause) {
        failure = cause.what();
      }
    }
    if (!contains(on_host, wanted))
      throw data_lost("an ec::buffer's data cannot be read: " + failure);
  }

  void bring_to(copy& target, const interval& wanted, bool is_ahead = false) {
    const byte_set missing = byte_set(wanted) - target.valid;
    if (missing.empty()) return;
    bring_to_host(missing);
    const timed_move timed(*target.owner, missing);
    uploading_to = target.owner;
    const auto forget = [](const device** which) { *which = nullptr; };
    const std::unique_ptr<const device*, decltype(forget)> until_done(&uploading_to);
    for (const interval& piece : missing) {
      upload(*target.owner, target.memory.handle, piece.lower(), host + piece.lower(),
             piece.upper() - piece.lower(), is_ahead);
    }
    // Other threads will rely on it, and the host may be written next.
    if (!is_ahead) target.owner->drain();
    target.valid += missing;
  }

  void invalidate(const interval& changed) {
    blank = false;
    on_host -= changed;
    for (copy& each : copies) each.valid -= changed;
  }

  void flush() {
    for (copy& each : copies) {
      if (each.listed || contains(each.valid, whole)) continue;
      const visit_device visiting(*each.owner);
      bring_to(each, whole);
    }
  }

  /// Recursive, because a transfer that fails makes its job rescue this very buffer.
  std::recursive_mutex mutex;
  const interval whole;
  std::byte* host;
  byte_set on_host;
  std::list<copy> copies;
  const device* uploading_to = nullptr;
  bool blank = true;
  /// So the caller knows that its own block is out of date.
  bool has_failed_to_flush = false;

 private:
  unsigned forks_ = forks_so_far();
  void* storage_;
};

std::shared_ptr<buffer_state> make_buffer(std::size_t count, std::size_t element_bytes) {
  if (count > PTRDIFF_MAX / element_bytes) throw std::bad_array_new_length();
  return std::make_shared<buffer_state>(count * element_bytes);
}

std::shared_ptr<buffer_state> borrow_as_buffer(const void* first, std::size_t bytes) {
  return std::make_shared<buffer_state>(first, bytes);
}

void* host_address(const buffer_range& range) {
  return range.bytes != 0 ? range.state->host + range.offset : nullptr;
}

void* host_memory(const buffer_range& range, access use) {
  if (range.bytes != 0) await_tasks(range, use);
  return memory_on_host(range, use);
}

void* memory_on_host(const buffer_range& range, access use) {
  if (range.bytes == 0) return nullptr;
  buffer_state& state = *range.state;
  const std::scoped_lock lock(state.mutex);
  if (use != access::out) state.bring_to_host(byte_set(bytes_of(range)));
  if (use != access::in) {
    state.invalidate(bytes_of(range));
    state.on_host += bytes_of(range);
  }
  return state.host + range.offset;
}

void adopt_block(buffer_state& state, device& owner, void* block) {
  state.invalidate(state.whole);
  state.copies.push_back({&owner, {block, state.whole.upper(), 0}, {}, byte_set(state.whole)});
}

void flush_adopted(buffer_state& state) {
  const std::scoped_lock lock(state.mutex);
  state.has_failed_to_flush = true;
  state.flush();
  state.has_failed_to_flush = false;
}

void* residence::place(bool with_data, copy_pin& pin) const {
  buffer_state& state = *range.state;
  std::unique_lock lock(state.mutex);
  buffer_state::copy& there = state.copy_on(*target, bank, lock);
  if (there.listed) target->state().copies.pin(*there.listed);
  pin = copy_pin(&there, [kept = state.shared_from_this()](buffer_state::copy* used) {
    if (used->listed) used->owner->state().copies.unpin(*used->listed);
  });
  if (with_data) {
    state.bring_to(there, bytes_of(range));
  } else if (!intersects(there.valid, bytes_of(range))) {
    poison_block(*target, there.memory.handle, range.offset, range.bytes);
  }
  return there.memory.handle;
}

bool residence::is_worth_placing() const {
  const std::size_t whole = range.state->whole.upper();
  if (range.offset % target->description().alignment != 0) return false;
  if (const std::scoped_lock lock(range.state->mutex);
      range.bytes == whole || range.state->find(target, bank) != nullptr) {
    return true;
  }
  const auto free = memory_left(*target);
  return !free || *free + target->state().spare_bytes() >= whole;
}

void upload_ahead(const buffer_range& range, device& target) {
  if (target.description().banked || !residence{range, &target, 0}.is_worth_placing()) return;
  const std::scoped_lock alone(target.state().uploading_ahead);
  std::unique_lock lock(range.state->mutex);
  buffer_state::copy& there = range.state->copy_on(target, 0, lock);
  if (!there.listed || residents::is_pinned(*there.listed)) return;
  target.state().copies.await(*there.listed);
  range.state->bring_to(there, bytes_of(range), true);
}

bool evict_from(device& full, bool patient) {
  for (std::size_t skipped = 0; const auto oldest = full.state().copies.oldest(skipped);
       ++skipped) {
    const auto& [victim, bank] = *oldest;
    if (victim == nullptr) continue;  // It is being destroyed.
    std::unique_lock lock(victim->mutex, std::defer_lock);
    patient ? lock.lock() : void(lock.try_lock());
    // Without patience, this thread may be in the middle of uploading that very copy.
    if (!lock || victim->uploading_to == &full) continue;
    const buffer_state::copy* there = victim->find(&full, bank);
    if (there == nullptr) return true;  // Another thread has done it.
    if (residents::is_pinned(*there->listed)) continue;
    byte_set only_there = there->valid;
    for (const buffer_state::copy& other : victim->copies) {
      if (&other != there) only_there -= other.valid;
    }
    try {
      victim->bring_to_host(only_there);
    } catch (const data_lost&) {
      return false;  // The copy stays, since the device may yet recover.
    }
    buffer_state::give_up(*there);
    victim->copies.remove_if([&](const buffer_state::copy& each) { return &each == there; });
    return true;
  }
  return false;
}

void residence::written() const {
  const std::scoped_lock lock(range.state->mutex);
  range.state->invalidate(bytes_of(range));
  range.state->find(target, bank)->valid += bytes_of(range);
}

void residence::spoiled(bool needed) const {
  const std::scoped_lock lock(range.state->mutex);
  range.state->find(target, bank)->valid -= bytes_of(range);
  if (needed) return;
  byte_set nowhere(bytes_of(range));
  for (const auto& each : range.state->copies) nowhere -= each.valid;
  range.state->on_host += nowhere;
}

bool rescue(const buffer_range& range) noexcept {
  try {
    memory_on_host(range, access::in);
    return true;
  } catch (const data_lost&) {
    return false;
  }
}

double seconds_to_bring(const buffer_range& range, device* target) {
  if (range.bytes == 0) return 0;
  const std::scoped_lock lock(range.state->mutex);
  if (range.state->blank) return 0;
  byte_set missing(bytes_of(range));
  for (const auto& each : range.state->copies) {
    if (each.owner == target) missing -= each.valid;
  }
  double seconds = target != nullptr ? target->state().seconds_to_move(length(missing)) : 0;
  missing -= range.state->on_host;
  for (const auto& each : range.state->copies) {
    seconds += each.owner->state().seconds_to_move(length(missing & each.valid));
    missing -= each.valid;
  }
  return seconds;
}

double seconds_spent_moving() { return moving_on_this_thread; }

bool is_blank(buffer_state& state) {
  const std::scoped_lock lock(state.mutex);
  return state.blank;
}

std::shared_ptr<buffer_state> keep_alive(buffer_state& state) { return state.shared_from_this(); }

}  // namespace ec::detail
