// A window of rows that slides down an image. Each row is prepared once, as a line with room at
// its end, so that vector loops need no special case for borders, tails or narrow images.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "variants/common/border.hpp"
#include "variants/common/scratch.hpp"

namespace ec::lib::detail {

/// In bytes, and so the most lanes of any vector.
inline constexpr std::size_t widest_vector = 64;

template <class T>
class line_ring {
 public:
  /// A window of `rows` rows, of which `above` lie above the current one. Lines are zero at first,
  /// and can be read for a vector past their `length`.
  line_ring(std::size_t image_height, std::size_t rows, std::size_t above, std::size_t length)
      : height_(image_height),
        above_(above),
        slots_(std::min(rows, image_height)),
        pitch_(round_up(length, widest) + widest),
        storage_(slots_ * pitch_),
        window_(rows) {
    std::ranges::fill(storage_.span(), T{});
  }

  /// The window at the next row, from 0 on. `prepare(y, line)` fills in a line that is new to it.
  template <class Prepare>
  std::span<const T* const> advance(const Prepare& prepare) {
    std::size_t kept = 0;
    for (; current_ != 0 && kept + 1 < window_.size(); ++kept) window_[kept] = window_[kept + 1];
    for (std::size_t i = kept; i < window_.size(); ++i) {
      if (replicated(current_ + i, above_, height_) == prepared_) {
        newest_ = &storage_[next_slot_ * pitch_];
        next_slot_ = next_slot_ + 1 == slots_ ? 0 : next_slot_ + 1;
        prepare(prepared_++, newest_);
      }
      window_[i] = newest_;
    }
    ++current_;
    return window_;
  }

  [[nodiscard]] std::span<const T> storage() const { return storage_.span(); }

  /// Where in `storage` each line of a window starts.
  std::span<std::size_t> starts_of(std::span<const T* const> lines,
                                   std::span<std::size_t> into) const {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      into[i] = static_cast<std::size_t>(lines[i] - storage_.data());
    }
    return into.first(lines.size());
  }

 private:
  static constexpr std::size_t widest = widest_vector / sizeof(T);

  std::size_t height_;
  std::size_t above_;
  std::size_t slots_;
  std::size_t pitch_;
  scratch<T> storage_;
  std::vector<const T*> window_;
  std::size_t current_ = 0;
  std::size_t prepared_ = 0;
  std::size_t next_slot_ = 0;
  T* newest_ = nullptr;
};

/// Fills `before` places ahead of a row, and `after` behind it, with its first and last values.
template <class T>
void replicate_ends(T* row, std::size_t width, std::size_t before, std::size_t after) {
  std::fill_n(row - before, before, row[0]);
  std::fill_n(row + width, after, row[width - 1]);
}

/// Copies a row to a line, with `border` replicated values on each side.
template <class T>
void copy_with_borders(const T* row, std::size_t width, std::size_t border, T* line) {
  std::copy_n(row, width, line + border);
  replicate_ends(line + border, width, border, border);
}

}  // namespace ec::lib::detail
