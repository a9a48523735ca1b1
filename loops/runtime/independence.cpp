// The clauses that test an entry's own numbers.
#include "loops/footprint.hpp"
#include "loops/runtime/nest.hpp"

namespace ec::detail::loops {
namespace {

/// That of a loop that is skipped means nothing, and is usually negative.
std::int64_t count_of(const nest_call& call, std::size_t level) {
  return static_cast<std::int64_t>(call.whole_ranges()[(2 * level) + 1]);
}

}  // namespace

bool nest_call::is_independent(std::size_t level) const {
  const unsigned bit = 1U << level;
  if ((std::exchange(tested, tested | bit) & bit) == 0) {
    const footprint actual(of.about.touched, numbers);
    if (actual.is_sound() && actual.conflict_across(of.about.touched.divisible[level]) == nullptr)
      passed |= bit;
  }
  return (passed & bit) != 0;
}

bool can_use_lanes(const nest_call& call) {
  if (call.numbers == nullptr) return true;
  const description& about = call.of.about;
  const std::uint32_t fewest = about.narrow_lanes != 0 ? about.narrow_lanes : about.wide_lanes;
  return count_of(call, about.lane_level) >= fewest && call.is_independent(about.lane_level);
}

bool can_use_threads(const nest_call& call) {
  if (call.numbers == nullptr) return true;
  call.independent = 0;
  bool has_failed = false;
  // The outermost that has iterations enough to share out evenly, or else the longest.
  std::int64_t longest = 1;
  for (std::size_t j = 0; j < call.of.about.touched.divisible.size() && longest < 32; ++j) {
    const std::int64_t count = count_of(call, j);
    const bool is_narrow = call.of.is_strip(j) && std::cmp_less(count, 2 * narrowest_strip);
    if (count <= longest || (is_narrow && !call.of.is_forced(offload_kind::threads))) continue;
    if (!call.is_independent(j)) {
      has_failed = true;
      continue;
    }
    longest = count;
    call.independent = 1U << j;
  }
  if (has_failed && call.independent == 0) {
    // The first variable is the outermost loop's.
    const auto iterations =
        static_cast<std::uint64_t>(footprint(call.of.about.touched, call.numbers).last[0]) + 1;
    call.is_left_to_inner = call.of.hand_to_inner(call.frequency / iterations);
  }
  return call.independent != 0;
}

}  // namespace ec::detail::loops
