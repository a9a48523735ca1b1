// Lock-free accounting of one resource, at every level of nesting.
#pragma once

#include <atomic>
#include <cstddef>
#include <ec/needs.hpp>

namespace ec::detail {

/// The process-wide count of a resource. `used` exceeds `capacity` only if that was lowered.
struct stock {
  std::atomic<std::size_t> used{0};
  std::atomic<std::size_t> capacity{0};

  bool take(std::size_t amount) {
    const std::size_t most = capacity.load(std::memory_order_relaxed);
    if (amount > most) return false;
    // Guessing "unused" saves a load in the common case: a failed exchange does the load.
    std::size_t before = 0;
    while (!used.compare_exchange_weak(before, before + amount, std::memory_order_acquire,
                                       std::memory_order_relaxed)) {
      if (before > most - amount) return false;
    }
    return true;
  }

  void give(std::size_t amount) { used.fetch_sub(amount, std::memory_order_release); }
};

/// One scope's part of a stock, which the calls nested in the scope draw on, from any thread.
/// What they want beyond `held` comes from the enclosing share, and at last from the stock.
///
/// A lease is a share that holds something and has no ceiling; a limit holds nothing and has one.
struct share {
  stock* source;
  share* enclosing;
  std::size_t held;
  std::size_t ceiling;
  std::size_t lent;  // Accessed through std::atomic_ref, so that a share is trivial to construct.

  EC_API bool lend(std::size_t amount);
  EC_API void take_back(std::size_t amount);

  bool draw(std::size_t amount) const {
    return enclosing != nullptr ? enclosing->lend(amount) : source->take(amount);
  }

  void put_back(std::size_t amount) const {
    enclosing != nullptr ? enclosing->take_back(amount) : source->give(amount);
  }
};

}  // namespace ec::detail
