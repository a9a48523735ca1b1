// Comparator networks from Batcher's odd-even merge, worked out by the compiler or by a generator.
#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>

namespace ec::lib::detail {

/// Leaves the lesser of two values on wire `low`, and the greater on wire `high`.
struct comparator {
  std::size_t low;
  std::size_t high;
};

/// Wires whose values ascend. Not a vector, which the compiler is slow to evaluate.
template <std::size_t Wires>
struct sorted_run {
  unsigned short wires[Wires] = {};
  std::size_t size = 0;

  constexpr void add(std::size_t wire) { wires[size++] = static_cast<unsigned short>(wire); }

  [[nodiscard]] constexpr sorted_run slice(std::size_t first, std::size_t end,
                                           std::size_t step) const {
    sorted_run some;
    for (std::size_t i = first; i < end; i += step) some.add(wires[i]);
    return some;
  }
};

/// Steps that no output depends on are left in: unrolled, they are dead code.
template <std::size_t Wires, std::size_t Steps>
class basic_network {
  using run = sorted_run<Wires>;

 public:
  comparator steps[Steps] = {};
  std::size_t size = 0;
  run outputs;

  constexpr basic_network& sort(std::size_t count) {
    outputs = sort(0, count);
    return *this;
  }

  /// For a square whose columns are in order; column `c` is the wires from `c * side` on. After
  /// each merge it forgets the values that have too many others on one side of them to be the
  /// median.
  constexpr basic_network& select_median(std::size_t side) {
    constexpr std::size_t longest_side = Wires <= 81 ? 9 : 31;
    if (side > longest_side || side * side > Wires)
      throw std::length_error("the network has too many wires");
    run runs[2 * longest_side];
    for (std::size_t wire = 0; wire < side * side; ++wire) runs[wire / side].add(wire);
    outputs = runs[0];
    std::size_t below = side * side / 2;
    std::size_t above = below;
    for (std::size_t merges = 0; merges + 1 < side; ++merges) {
      const run merged = merge(runs[2 * merges], runs[(2 * merges) + 1]);
      const std::size_t too_low = merged.size - std::min(merged.size, above + 1);
      const std::size_t too_high = merged.size - std::min(merged.size, below + 1);
      outputs = runs[side + merges] = merged.slice(too_low, merged.size - too_high, 1);
      below -= too_low;
      above -= too_high;
    }
    return *this;
  }

 private:
  constexpr void add(comparator step) {
    if (size == Steps) throw std::length_error("the network has too many steps");
    steps[size++] = step;
  }

  /// For runs of any lengths.
  constexpr run merge(const run& a, const run& b) {
    if (a.size == 0 || b.size == 0) return a.size == 0 ? b : a;
    if (a.size == 1 && b.size == 1) {
      add({a.wires[0], b.wires[0]});
      return {{a.wires[0], b.wires[0]}, 2};
    }
    const run even = merge(a.slice(0, a.size, 2), b.slice(0, b.size, 2));
    const run odd = merge(a.slice(1, a.size, 2), b.slice(1, b.size, 2));
    run merged = even.slice(0, 1, 1);
    for (std::size_t i = 0; i < odd.size || i + 1 < even.size; ++i) {
      if (i < odd.size && i + 1 < even.size) add({odd.wires[i], even.wires[i + 1]});
      if (i < odd.size) merged.add(odd.wires[i]);
      if (i + 1 < even.size) merged.add(even.wires[i + 1]);
    }
    return merged;
  }

  constexpr run sort(std::size_t first, std::size_t count) {
    if (count == 1) return {{static_cast<unsigned short>(first)}, 1};
    const run low = sort(first, count / 2);
    return merge(low, sort(first + (count / 2), count - (count / 2)));
  }
};

using network = basic_network<81, 640>;

template <std::size_t Count>
inline constexpr network sorting_network = network().sort(Count);

/// Up to a side of 9.
template <std::size_t Side>
inline constexpr network median_network = network().select_median(Side);

}  // namespace ec::lib::detail
