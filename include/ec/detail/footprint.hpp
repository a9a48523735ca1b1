// The bytes that a call may read and write.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ec/detail/api.hpp>
#include <vector>

namespace ec::detail {

class access_map;  // scheduling/dependencies/access_map.hpp

/// `count` runs of `length` bytes, with gaps between them. It is never empty.
struct region {
  std::uintptr_t first;
  std::size_t length;
  /// Zero for a single run.
  std::size_t stride = 0;
  std::size_t count = 1;

  static region at(const volatile void* first, std::size_t bytes) {
    return {reinterpret_cast<std::uintptr_t>(first), bytes};
  }
  [[nodiscard]] std::uintptr_t end() const { return first + (stride * (count - 1)) + length; }

  friend bool operator==(const region&, const region&) = default;
};

/// What a pointer of unknown extent covers.
inline constexpr region anywhere{0, SIZE_MAX};

/// An owner, such as a container, stands for its own bytes and for its contents. Those move when a
/// task resizes it, so they are kept apart: see access_map.hpp.
enum class ownership : std::uint8_t { none, of_plain_data, of_owners };

struct touch {
  region where;
  bool writes;
  ownership owns = ownership::none;
  /// Whether the owner was looked into, and its contents were few enough to list.
  bool is_listed = false;
  /// Counts the arguments that commute, from one; or zero.
  std::uint8_t commuting = 0;
  /// Its contents are those from the previous touch's end to here.
  std::uint32_t contents_end = 0;
};

class footprint {
 public:
  /// An object that is not the call's own may be looked into only if no task is changing it. With
  /// a null `tasks`, none is.
  void reset(access_map* tasks) {
    touches.clear();
    contents.clear();
    tasks_ = tasks;
    commuting = 0;
  }

  void add(const region& where, bool writes, ownership owns = ownership::none,
           bool is_listed = false) {
    if (where.length == 0) return;
    touches.push_back(
        {where, writes, owns, is_listed, commuting, static_cast<std::uint32_t>(contents.size())});
  }

  [[nodiscard]] EC_API bool is_being_written(const region& object) const;
  /// False also if the owner's contents are on record, and cannot have changed since.
  [[nodiscard]] EC_API bool should_list(const region& owner) const;

  std::vector<touch> touches;
  std::vector<region> contents;
  /// For what is added next.
  std::uint8_t commuting = 0;

 private:
  access_map* tasks_ = nullptr;
};

}  // namespace ec::detail
