#include "loops/runtime/nest.hpp"

namespace ec::detail::loops {

void run_in_lanes(const nest_call& call, range_list ranges) {
  const description& about = call.of.about;
  std::uint64_t& begin = ranges[2 * about.lane_level];
  std::uint64_t& end = ranges[(2 * about.lane_level) + 1];
  const std::uint64_t last = end;
  // A strip of columns stays in the cache for all of the loops around it. But if the loop may be
  // skipped, its count says nothing of how long those would take.
  const bool in_strips = about.crosses_rows && call.of.is_strip(about.lane_level) &&
                         value_of(about.is_exact, call.numbers) != 0;
  const auto take = [&](clone* body, std::uint64_t width) {
    if (body == nullptr) return;
    for (; last - begin >= width; begin = end) {
      end = begin + (in_strips && width > 1 ? width : (last - begin) / width * width);
      body(call.inputs, ranges.data(), call.outputs);
    }
  };
  take(call.of.at.in_wide_lanes, about.wide_lanes);
  take(call.of.at.in_narrow_lanes, about.narrow_lanes);
  take(call.of.best_clone(), 1);
}

}  // namespace ec::detail::loops
