// The copies of buffers on one device, least recently used first.
#pragma once

#include <atomic>
#include <ec/detail/buffer_range.hpp>
#include <list>
#include <optional>

namespace ec::detail {

/// It takes the runtime's lock. Whoever adds, pins or removes a copy has its buffer's lock too.
class residents {
 public:
  struct copy {
    std::weak_ptr<buffer_state> of;
    int bank;
    std::size_t bytes;
    /// How many jobs are using it.
    unsigned pins = 0;
    /// It was uploaded for a task that has yet to pin it, and so is the last to go.
    bool is_awaited = false;
  };
  using handle = std::list<copy>::iterator;

  handle add(const copy& fresh);
  void remove(handle which);
  /// Each makes it the most recently used.
  void await(handle which);
  void pin(handle which);
  void unpin(handle which);
  [[nodiscard]] static bool is_pinned(handle which);

  /// Of the idle copies, the one that comes after `skipped` others: its buffer and its bank.
  [[nodiscard]] std::optional<std::pair<std::shared_ptr<buffer_state>, int>> oldest(
      std::size_t skipped) const;
  [[nodiscard]] std::size_t idle_bytes() const { return idle_bytes_; }

 private:
  std::list<copy> copies_;
  std::atomic<std::size_t> idle_bytes_{0};
};

}  // namespace ec::detail
