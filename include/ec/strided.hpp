// What a view with gaps covers. See docs/scheduling.md.
#pragma once

#include <cstddef>

namespace ec {

/// `count` runs of `length` elements, each `stride` elements after the one before.
template <class T>
struct strided {
  T* first;
  std::size_t count;
  std::size_t length;
  std::size_t stride;
};

}  // namespace ec
