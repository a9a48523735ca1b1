// The steps of a bitonic sort of a block of keys, held in vectors that are its rows.
//
// Each bit of a key's place in the order is held by a bit of its row's number, or of its lane's.
// Keys whose places differ in a row bit are compared by a minimum and a maximum of whole vectors.
// So rather than compare within a vector, the sort first trades that lane bit for the row bit that
// it will not need for longest, at one shuffle for each row.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <utility>

namespace ec::lib::detail {

/// Acts on each pair of rows that are `gap` apart.
struct block_step {
  using sources = std::array<int, 16>;

  enum : bool { compare, shuffle } kind = compare;
  std::size_t gap = 0;
  /// A shuffle reads the second row from that whose number differs by these bits.
  std::size_t mirror = 0;
  /// For each lane of the two results, a lane of the pair, counting through both.
  sources low{};
  sources high{};
};

/// For a block whose columns are sorted already. There are two rows or more.
template <std::size_t Rows, std::size_t Lanes, std::size_t KeyBytes>
class block_plan {
 public:
  static constexpr std::size_t lanes = Lanes;

  std::array<block_step, 80> steps{};
  std::size_t size = 0;
  /// Where in the order each row ends.
  std::array<std::size_t, Rows> places{};

  constexpr block_plan() {
    for (std::size_t i = 0; i < bits; ++i) held_[i] = (i + row_bits) % bits;
    std::size_t merging = 0;
    for (std::size_t top = row_bits; top < bits; ++top) {
      for (std::size_t bit = top + 1; bit-- != 0;) needs_[merging++] = bit;
    }
    // In the end, rows must hold the high bits.
    for (std::size_t i = 0; i < row_bits; ++i) needs_[merging + i] = lane_bits + i;

    for (std::size_t now = 0; now < merging + row_bits; ++now) {
      const std::size_t bit = needs_[now];
      if (holder_of(bit) < lane_bits) move_to_rows(bit, now, now >= merging);
      if (now >= merging) continue;
      if (now == 0 || needs_[now - 1] == 0) reverse_upper_runs(bit);
      steps[size++] = {block_step::compare, gap_of(holder_of(bit))};
    }
    layout in_order = held_;
    for (std::size_t i = 0; i < lane_bits; ++i) in_order[i] = i;
    if (in_order != held_) change_to(in_order, lane_bits);
    for (std::size_t i = 0; i < Rows; ++i) places[i] = place_at(held_, i * Lanes) / Lanes;
  }

 private:
  static constexpr std::size_t lane_bits = std::countr_zero(Lanes);
  static constexpr std::size_t row_bits = std::countr_zero(Rows);
  static constexpr std::size_t bits = lane_bits + row_bits;

  /// For each bit of `row * Lanes + lane`, the bit of the place that it holds.
  using layout = std::array<std::size_t, bits>;

  static constexpr std::size_t gap_of(std::size_t holder) { return (1U << holder) / Lanes; }

  static constexpr std::size_t place_at(const layout& held, std::size_t position) {
    std::size_t place = 0;
    for (std::size_t i = 0; i < bits; ++i) place |= (position >> i & 1) << held[i];
    return place;
  }

  [[nodiscard]] constexpr std::size_t holder_of(std::size_t bit) const {
    std::size_t holder = 0;
    while (held_[holder] != bit) ++holder;
    return holder;
  }

  constexpr void move_to_rows(std::size_t bit, std::size_t now, bool is_for_good) {
    const auto wait = [&](std::size_t holder) {
      if (is_for_good) return held_[holder] < lane_bits ? needs_.size() : 0;
      std::size_t when = now;
      while (when < needs_.size() && needs_[when] != held_[holder]) ++when;
      return when;
    };
    std::size_t row = lane_bits;
    for (std::size_t other = row + 1; other < bits; ++other) {
      if (wait(other) > wait(row)) row = other;
    }
    layout next = held_;
    const std::size_t lane = holder_of(bit);
    std::swap(next[lane], next[row]);
    // With x86's shuffles, this takes one instruction where the plain trade takes two.
    if (KeyBytes == 4 && lane == 0) std::swap(next[0], next[1]);
    change_to(next, row);
  }

  /// Of the row bits, only `row` may differ.
  constexpr void change_to(const layout& next, std::size_t row) {
    block_step& step = steps[size++] = {block_step::shuffle, gap_of(row)};
    for (std::size_t to = 0; to < 2 * Lanes; ++to) {
      const std::size_t place = place_at(next, (to % Lanes) | (to / Lanes << row));
      std::size_t from = (place >> held_[row] & 1) * Lanes;
      for (std::size_t i = 0; i < lane_bits; ++i) from |= (place >> held_[i] & 1) << i;
      (to < Lanes ? step.low : step.high)[to % Lanes] = static_cast<int>(from);
    }
    held_ = next;
  }

  /// Makes each pair of sorted runs, which differ in `top`, one bitonic run.
  constexpr void reverse_upper_runs(std::size_t top) {
    std::size_t flips = 0;
    for (std::size_t bit = 0; bit < top; ++bit) flips |= std::size_t{1} << holder_of(bit);
    block_step& step = steps[size++] = {block_step::shuffle, gap_of(holder_of(top)), flips / Lanes};
    for (std::size_t lane = 0; lane < Lanes; ++lane) {
      step.low[lane] = static_cast<int>(lane);
      step.high[lane] = static_cast<int>(Lanes + (lane ^ (flips % Lanes)));
    }
  }

  layout held_{};
  /// The bits that must be in rows, in turn. Past the last it is none.
  std::array<std::size_t, 40> needs_ = [] {
    std::array<std::size_t, 40> none{};
    none.fill(bits);
    return none;
  }();
};

template <std::size_t Rows, std::size_t Lanes, std::size_t KeyBytes>
inline constexpr block_plan<Rows, Lanes, KeyBytes> plan_for_block;

}  // namespace ec::lib::detail
