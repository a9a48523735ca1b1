// One core's view of `context::run_on_all`.
#pragma once

#include <cstddef>
#include <ec/detail/api.hpp>

namespace ec {
namespace detail {
class barrier;
}

class team {
 public:
  team(detail::barrier& shared, const void*& slot, std::size_t rank, std::size_t size)
      : barrier_(shared), slot_(slot), rank_(rank), size_(size) {}

  /// From 0, which is the caller's thread, to `size() - 1`.
  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Returns when every member has called it; what each wrote before is then visible to all.
  /// If a member has thrown or returned instead, the others unwind rather than wait for ever.
  EC_API void barrier();

  /// Every member calls this, and gets a copy of the `value` that member `root` passed.
  template <class T>
  T broadcast(const T& value, std::size_t root = 0) {
    const T& original = *static_cast<const T*>(publish(&value, root));
    // The root's value must outlive every copy, also when a copy throws.
    const rendezvous copied{*this};
    return original;
  }

 private:
  struct rendezvous {
    team& members;
    ~rendezvous() { members.meet(); }
  };

  EC_API const void* publish(const void* value, std::size_t root);
  EC_API void meet() noexcept;

  detail::barrier& barrier_;
  const void*& slot_;
  std::size_t rank_;
  std::size_t size_;
};

}  // namespace ec
