#pragma once

#include <atomic>

#include "dispatch/registry.hpp"

namespace ec::detail {

/// Null until `lazy` has made it.
template <class T>
inline constinit std::atomic<T*> lazy_instance{nullptr};

/// The process's one T, made on first use and never destroyed. Unlike a local static it is made
/// under the runtime's lock, so `fork` cannot catch it half made.
template <class T>
T& lazy() {
  std::atomic<T*>& instance = lazy_instance<T>;
  if (T* made = instance.load(std::memory_order_acquire)) return *made;
  const std::scoped_lock lock(runtime_mutex());
  if (instance.load(std::memory_order_relaxed) == nullptr) instance.store(new T);
  return *instance.load(std::memory_order_relaxed);
}

}  // namespace ec::detail
