// Finding a profile's significant points, by the heuristic of the elastic computing paper.
//
// Each point is where a regression over the nearby samples says that time has grown by alpha since
// the last, and it is settled once its confidence interval is within beta. The cost model
// follows a power exactly, so alpha can be far larger for the same error. And all points are found
// anew from all samples, so that sampling can go wherever it is needed most, in any order, and stop
// and resume at any time.
#pragma once

#include <span>

#include "planning/runtime/model.hpp"

namespace ec::detail::planning {

/// All are fractions.
struct accuracy {
  double alpha = 0.25;
  double beta = 0.05;
  double confidence = 0.95;
};

struct significant_point {
  double metric;
  double seconds;
  /// Half the width of the confidence interval, as a fraction.
  double uncertainty;
  /// How far to each side, in `log_metric`, further samples would count; and how many there are.
  double reach;
  std::size_t samples;
};

/// From the least metric sampled to the greatest. Samples far above their neighbours are ignored.
std::vector<significant_point> significant_points(std::span<const sample> samples,
                                                  const accuracy& wanted);

/// Scales each sample to what it would have been at the `usual` crowding. `crowdings` has a reading
/// for each, or zero. How much crowding matters is learned from the samples: much for some code,
/// and not at all for code that waits.
std::vector<sample> without_crowding(std::span<const sample> samples,
                                     std::span<const double> crowdings, double usual);

}  // namespace ec::detail::planning
