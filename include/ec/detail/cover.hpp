// From a call's arguments to its footprint. Const is a read, and mutable a write.
#pragma once

#include <ec/detail/cover_kinds.hpp>
#include <memory>

namespace ec::detail {

/// Past so many pieces, an argument counts as covering anything. What a task may write is listed
/// again after each run, and so has the lower limit.
inline constexpr std::size_t most_pieces_read = 65'536;
inline constexpr std::size_t most_pieces_written = 256;

template <class T>
region bytes_of(const T& object) {
  if constexpr (complete<T>) {
    return region::at(std::addressof(object), sizeof object);
  } else {
    return region::at(__builtin_addressof(object), 1);
  }
}

/// Lists the memory that an owner owns. False if that would be more than `most` pieces, or if it
/// holds an owner that a task may be changing.
template <class T>
bool list_contents(const T& owner, footprint& of, std::size_t most) {
  std::vector<region>& into = of.contents;
  const auto add = [&](const region& piece) {
    if (piece.length == 0) return;
    const bool goes_on = into.back().end() == piece.first;
    goes_on ? void(into.back().length += piece.length) : into.push_back(piece);
  };
  if constexpr (reach_of<T>() <= reach::own_bytes) {
    return true;
  } else if constexpr (cover_kind_of<T>() == cover_kind::buffer) {
    add(region::at(host_address(owner.buffer_range()), owner.size_bytes()));
  } else if constexpr (cover_kind_of<T>() == cover_kind::parts) {
    bool is_whole = true;
    for_each_part(owner,
                  [&](const auto& part) { is_whole = is_whole && list_contents(part, of, most); });
    if (!is_whole) return false;
  } else {
    constexpr bool holds_owners = reach_of<element_of<T>>() > reach::own_bytes;
    if constexpr (side_by_side<T>) {
      std::size_t room = std::size(owner);
      if constexpr (requires { owner.capacity(); }) room = owner.capacity();
      const region all =
          region::at(std::to_address(std::begin(owner)), room * sizeof(element_of<T>));
      add(all);
      if constexpr (reach_of<element_of<T>>() == reach::own_bytes) return into.size() <= most;
      if (holds_owners && room != 0 && of.is_being_written(all)) return false;
    }
    for (const auto& each : owner) {
      if constexpr (!side_by_side<T>) {
        add(bytes_of(each));
        if (holds_owners && of.is_being_written(bytes_of(each))) return false;
      }
      if (into.size() > most || !list_contents(each, of, most)) return false;
    }
  }
  return into.size() <= most;
}

class coverer {
 public:
  explicit coverer(footprint& into) : into_(into) {}

  /// An object that others can reach too, and all that it leads to.
  template <class T>
  void shared(T& object) {
    using plain = std::remove_cv_t<T>;
    constexpr bool writes = !std::is_const_v<T>;
    constexpr reach leads_to = reach_of<plain>();
    if constexpr (leads_to == reach::own_bytes) {
      into_.add(bytes_of(object), writes);
    } else if constexpr (leads_to == reach::plain_contents || leads_to == reach::nested_contents) {
      owner(object);
    } else if constexpr (leads_to == reach::other) {
      // Of an aggregate each field stands for itself, since some may be atomics.
      if constexpr (!decomposable<plain>) {
        const bool is_changing = into_.is_being_written(bytes_of(object));
        if (is_changing || is_full()) return into_.add(anywhere, true);
        into_.add(bytes_of(object), writes);
      }
      inside<true>(object);
    }
  }

  /// What an object leads to. Unless it `IsShared`, its own bytes are the call's alone.
  template <bool IsShared, class T>
  void inside(T& object) {
    using plain = std::remove_cv_t<T>;
    constexpr cover_kind kind = cover_kind_of<plain>();
    if constexpr (reach_of<plain>() != reach::other) {
      // A copy of a range that has a destructor may still share its elements.
      if constexpr (kind == cover_kind::container && !requires {
                      typename plain::allocator_type;
                    } && !tuple_like<plain> && !std::is_array_v<plain>)
        elements(std::as_const(object));
    } else if constexpr (kind == cover_kind::declared) {
      const auto& said = ec_covers(object);
      inside<false>(said);
    } else if constexpr (kind == cover_kind::rows) {
      rows(object);
    } else if constexpr (kind == cover_kind::pointer) {
      unknown_extent(object);
    } else if constexpr (kind == cover_kind::smart_pointer) {
      if constexpr (requires { sizeof *object; }) {
        if (object.get() != nullptr) shared(*object);
      } else {
        unknown_extent(object.get());
      }
    } else if constexpr (kind == cover_kind::reference) {
      shared(object.get());
    } else if constexpr (kind == cover_kind::buffer_view) {
      const buffer_range range = object.buffer_range();
      into_.add(region::at(host_address(range), range.bytes), requires { object.write(); });
    } else if constexpr (kind == cover_kind::container || kind == cover_kind::range_view) {
      elements(object);
    } else if constexpr (kind == cover_kind::parts) {
      for_each_part(object, [&]<class Part>(Part& part) {
        const region whole = bytes_of(object);
        if (const region own = bytes_of(part); own.first < whole.first || own.first >= whole.end())
          return shared(part);
        if constexpr (!IsShared) {
          inside<false>(part);
        } else {
          shared(
              const_cast<std::conditional_t<std::is_const_v<T>, Part, std::remove_const_t<Part>>&>(
                  part));
        }
      });
    } else {
      into_.add(anywhere, true);
    }
  }

 private:
  [[nodiscard]] bool is_full() const { return into_.touches.size() > 4 * most_pieces_written; }

  template <class T>
  void owner(T& object) {
    constexpr bool writes = !std::is_const_v<T>;
    const region own = bytes_of(object);
    const std::size_t before = into_.contents.size();
    bool is_listed = into_.should_list(own);
    if (is_listed) {
      into_.contents.push_back({0, 0});  // So that no piece joins another owner's.
      is_listed =
          list_contents(object, into_, before + (writes ? most_pieces_written : most_pieces_read));
      if (!is_listed) into_.contents.resize(before);
    }
    into_.add(
        own, writes,
        reach_of<T>() == reach::plain_contents ? ownership::of_plain_data : ownership::of_owners,
        is_listed);
  }

  template <class Range>
  void elements(Range& range) {
    using walked = std::conditional_t<sequence<Range>, Range, const Range>;
    using element = std::remove_reference_t<element_reference<walked>>;
    constexpr reach leads_to = reach_of<element>();
    if constexpr (side_by_side<Range> && leads_to == reach::own_bytes) {
      into_.add(region::at(std::to_address(std::begin(range)), std::size(range) * sizeof(element)),
                !std::is_const_v<element>);
    } else if constexpr (leads_to != reach::nothing) {
      for (auto& each : static_cast<walked&>(range)) {
        if (is_full())
          return into_.add(anywhere, !std::is_const_v<element> || leads_to == reach::other);
        shared(each);
      }
    }
  }

  template <class T>
  void rows(const strided<T>& view) {
    if (view.count == 0) return;
    if constexpr (reach_of<T>() == reach::own_bytes) {
      region all = region::at(view.first, view.length * sizeof(T));
      if (view.count > 1 && view.stride > view.length) {
        all.stride = view.stride * sizeof(T);
        all.count = view.count;
      } else if (view.length != 0) {
        all.length += (view.count - 1) * view.stride * sizeof(T);
      }
      into_.add(all, !std::is_const_v<T>);
    } else {
      unknown_extent(view.first);
    }
  }

  template <class T>
  void unknown_extent(T* pointer) {
    constexpr reach leads_to = reach_of<T>();
    if (pointer != nullptr && leads_to != reach::nothing)
      into_.add(anywhere, !std::is_const_v<T> || leads_to == reach::other);
  }

  footprint& into_;
};

}  // namespace ec::detail
