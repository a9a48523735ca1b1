// Tasks that take less time than placing them would. They go through queues with a lock each, from
// which idle workers steal, and run the variant that was found best for such a call.
#pragma once

#include <array>
#include <mutex>

#include "scheduling/brief_mutex.hpp"
#include "scheduling/task_node.hpp"

namespace ec::detail::scheduling {

inline constexpr double brief_seconds = 30e-6;

/// Which variant runs which brief calls. Reading it takes no lock.
class brief_choices : immovable {
 public:
  /// Calls that are alike in all that could change the choice.
  struct kind {
    const shortcuts* ways;
    /// A bit for each variant whose input clauses hold.
    std::uint64_t admitted;
    double key;
    int magnitude;

    friend bool operator==(const kind&, const kind&) = default;
  };
  struct entry {
    kind of;
    /// Null once such a call has been slow.
    std::atomic<const variant_record*> variant;
  };

  /// Nothing if the runtime must see the call. It tests clauses, so the call must be held.
  static std::optional<kind> kind_of(const call_state& call);

  /// Whether the last call of this bundle, or of one with the same hash, was brief.
  [[nodiscard]] bool is_likely(const call_state& call) const {
    return hints_[hint_of(call)].load(std::memory_order_relaxed);
  }
  void set_likely(const call_state& call, bool is_brief) {
    if (is_likely(call) != is_brief)
      hints_[hint_of(call)].store(is_brief, std::memory_order_relaxed);
  }

  [[nodiscard]] entry* find(const kind& wanted) const {
    // Another kind may just have taken a slot that was empty.
    entry* const there = table_[slot_of(wanted)].load(std::memory_order_acquire);
    return there != nullptr && there->of == wanted ? there : nullptr;
  }
  /// Needs the pool's lock. False if the variant leases or may decline, or there is no room.
  bool note(const kind& of, const variant_state& best);

 private:
  static std::size_t hint_of(const call_state& call) {
    return (reinterpret_cast<std::uintptr_t>(&call.bundle) * 0x9e3779b97f4a7c15U) >> 56;
  }
  [[nodiscard]] std::size_t slot_of(const kind& wanted) const;

  std::array<std::atomic<bool>, 256> hints_{};
  std::array<std::atomic<entry*>, 1024> table_{};
  std::deque<entry> entries_;
};

class brief_queues : immovable {
 public:
  /// A lane for each worker, and then the inbox for all other threads.
  explicit brief_queues(std::size_t workers) : lanes_(workers + 1) {}

  [[nodiscard]] std::size_t inbox() const { return lanes_.size() - 1; }
  void push(std::size_t to, std::span<task_node* const> tasks);
  /// The first of that lane; or else of another, some of whose tasks move to it. Null for none.
  task_node* take(std::size_t own);

  /// It may be out of date.
  [[nodiscard]] bool seem_empty() const;
  /// Whoever pushes after this has returned sees what the caller did before it.
  [[nodiscard]] bool are_empty();

 private:
  struct alignas(128) lane {
    brief_mutex mutex;
    std::atomic<std::size_t> size{0};
    std::deque<task_node*> tasks;
  };

  std::vector<lane> lanes_;
};

}  // namespace ec::detail::scheduling
