#pragma once

#include <span>

namespace ec::lib::detail {

/// Whether few of some scattered values are out of order with the next one, or the next sampled.
template <class T>
bool looks_sorted(std::span<T> values) {
  constexpr std::size_t samples = 32;
  const std::size_t gap = values.size() / (samples + 1);
  int descents = 0;
  for (std::size_t at = 0; at < samples * gap && descents <= 8; at += gap) {
    descents += int{values[at + 1] < values[at]} + int{values[at + gap] < values[at]};
  }
  return descents <= 8;
}

}  // namespace ec::lib::detail
