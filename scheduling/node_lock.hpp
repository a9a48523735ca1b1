#pragma once

#include "scheduling/brief_mutex.hpp"
#include "scheduling/task_node.hpp"

namespace ec::detail::scheduling {

/// The lock in a node's word. It is false, and has nothing, if the task has ended.
class node_lock : immovable {
 public:
  explicit node_lock(const task_ref& task) {
    for (unsigned tries = 0;; back_off(tries++)) {
      word = task.slot->word.load(std::memory_order_acquire);
      if (word >> task_slot::flag_bits != task.number || (word & task_slot::failed) != 0) return;
      if ((word & task_node::locked) == 0 &&
          task.slot->word.compare_exchange_weak(word, word | task_node::locked)) {
        break;
      }
    }
    node_ = static_cast<task_node*>(task.slot);
  }
  ~node_lock() {
    if (node_ != nullptr) node_->word.store(word, std::memory_order_release);
  }

  explicit operator bool() const { return node_ != nullptr; }
  task_node* operator->() const { return node_; }

  /// What it leaves in the node.
  std::uint64_t word = 0;

 private:
  task_node* node_ = nullptr;
};

}  // namespace ec::detail::scheduling
