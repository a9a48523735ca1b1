#include "workloads/cluster/grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ec::detail::workloads {
namespace {

/// A power of two that cuts so many units into `cells` or more. Past 2^20 units, the number of
/// cells and their size grow alike.
std::uint64_t size_for(std::uint64_t units, std::uint64_t cells) {
  const auto beyond = static_cast<unsigned>(std::bit_width(units >> 21U));
  return std::max<std::uint64_t>(1, (std::bit_floor(units) >> ((beyond + 1) / 2)) / cells);
}

grid::cell aligned(std::uint64_t unit, std::uint64_t size) {
  return {unit / size * size, ((unit / size) + 1) * size};
}

}  // namespace

grid::cell grid::around(std::uint64_t unit) const {
  if (units > 0) {
    // The first cells double from one unit, which shows what a call costs in itself.
    const std::uint64_t size = std::min(size_for(units, 512), std::bit_floor(unit | 1U));
    return aligned(unit, std::max(size, grain));
  }
  // Where such a job ends is not known, so each doubling has its own cells.
  const std::uint64_t first_round = pilot_batches * batch;
  const cell plain = aligned(unit, std::max(size_for(std::max(unit, first_round), 64), grain));
  const cell in_pilot = aligned(unit, batch * std::bit_floor((unit / first_round) | 1U));
  return {std::max(plain.first, in_pilot.first), std::min(plain.end, in_pilot.end)};
}

double grid::calls_in(std::uint64_t first, std::uint64_t count) const {
  double calls = 0;
  for (const std::uint64_t end = first + count; first < end;) {
    const cell here = around(first);
    const std::uint64_t next = std::min(end, std::max(here.end, std::bit_ceil(first + 1)));
    calls +=
        std::ceil(static_cast<double>(next - first) / static_cast<double>(here.end - here.first));
    first = next;
  }
  return calls;
}

}  // namespace ec::detail::workloads
