// The order in which partial results are combined.
//
// A floating-point sum from first to last loses more of each element as it grows, and a `float`
// stops at 2^24 times an element. So a few elements at a time are added from zero, and those blocks
// by Kahan's method. That leaves the error of one block, whatever the length, and costs next to
// nothing, since no block waits for the one before.
#pragma once

#include <algorithm>
#include <array>
#include <ec/detail/mapreduce/symbolic_data.hpp>

namespace ec::detail::mapreduce {

/// The additions in a block, to each lane.
inline constexpr std::size_t block_length = 32;

/// Calls `merge(i, j)` to add part j to part i, until part 0 has them all, in their order.
template <class Merge>
void pairwise(std::size_t parts, const Merge& merge) {
  for (std::size_t step = 1; step < parts; step *= 2) {
    for (std::size_t i = 0; i + step < parts; i += 2 * step) merge(i, i + step);
  }
}

/// Under -ffast-math, a compiler would prove that nothing is ever lost.
template <class T>
T as_rounded(T value) {
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__)
  asm("" : "+m"(value));
#endif
  return value;
}

/// `excess` is what rounding has added to `total`, and is taken from the next block.
template <class State>
auto add_block(State& total, State& excess, const State& block) {
  const auto add = []<class Leaf>(Leaf& sum, Leaf& over, const Leaf& part) {
    if constexpr (std::floating_point<plain_t<Leaf>>) {
      const Leaf owed = as_rounded(part - over);
      const Leaf next = as_rounded(sum + owed);
      const Leaf error = as_rounded(next - sum) - owed;
      // An infinite sum must not turn into a NaN.
      const auto is_finite =
          apply_as<op::fabs, plain_t<Leaf>>(error, error) <= std::numeric_limits<Leaf>::max();
      over = choose(is_finite, error, plain_t<Leaf>{0});
      sum = next;
    } else {
      sum = apply_as<op::add, plain_t<Leaf>>(sum, part);
    }
  };
  each_leaf(add, total, excess, block);
}

template <class State, std::size_t Lanes>
void add_block(std::array<State, Lanes>& total, std::array<State, Lanes>& excess,
               const std::array<State, Lanes>& block) {
  for (std::size_t i = 0; i < Lanes; ++i) add_block(total[i], excess[i], block[i]);
}

/// What `fold(state, first, last)` makes of `identity`: for a sum that `Rounds`, in blocks.
template <bool Rounds, std::size_t Lanes = 1, class State, class Fold>
auto in_blocks(const State& identity, std::size_t begin, std::size_t end, const Fold& fold) {
  State total = identity;
  // One block has the same bits either way, and a second copy of a loop in lanes is slow to
  // compile.
  if (!Rounds || (Lanes == 1 && end - begin <= block_length)) {
    fold(total, begin, end);
  } else if constexpr (Rounds) {
    State excess = identity;
    for (std::size_t first = begin; first < end;) {
      const std::size_t last = first + std::min(end - first, block_length * Lanes);
      State block = identity;
      fold(block, first, last);
      add_block(total, excess, block);
      first = last;
    }
  }
  return total;
}

/// The same where each lane has a length of its own, and gets the bits that it would alone.
template <bool Rounds, class State, class Lengths, class Fold>
auto in_ragged_blocks(const State& identity, const Lengths& lengths, std::size_t longest,
                      const Fold& fold) {
  State total = identity;
  if constexpr (Rounds) {
    State excess = identity;
    for (std::size_t first = 0; first < longest; first += block_length) {
      State block = identity;
      State next = total;
      fold(block, first, std::min(first + block_length, longest));
      add_block(next, excess, block);
      const auto goes_on = static_cast<plain_t<Lengths>>(first) < lengths;
      each_leaf([&](auto& old, const auto& made) { old = choose(goes_on, made, old); }, total,
                next);
    }
  } else {
    fold(total, 0, longest);
  }
  return total;
}

/// A loop's end in a graph.
template <class Length>
symbol<std::size_t> end_of(const Length& length) {
  if constexpr (in_lanes<Length>) {
    return cast_to<std::size_t>(length);
  } else {
    return parameter(length);
  }
}

/// As `in_blocks`, in a graph, for a loop of at most so many `turns`, with `step(state, index)`.
template <bool Rounds, class State, class Step>
auto record_in_blocks(const State& identity, const symbolic_range& range, std::size_t turns,
                      const Step& step) {
  const auto fold = [&](const symbolic_range& part) {
    State state = identity;
    record_loop(part, state, [&](const auto& index) { step(state, index); });
    return state;
  };
  if constexpr (Rounds) {
    if (turns > block_length) {
      const auto length = range.step * literal(block_length);
      std::pair<State, State> running(identity, identity);
      record_loop({range.end, range.first, length}, running, [&](const auto& first) {
        const auto last = choose(range.end - first < length, range.end, first + length);
        add_block(running.first, running.second, fold({last, first, range.step}));
      });
      return running.first;
    }
  }
  return fold(range);
}

}  // namespace ec::detail::mapreduce
