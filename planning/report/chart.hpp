// A log-log chart of profiles, as SVG.
#pragma once

#include "base/html.hpp"
#include "planning/report/view.hpp"

namespace ec::detail::planning {

struct series {
  const variant_state* variant;
  const profile* timed;
};

/// Draws each of `drawn` with its samples, then a legend. With `choices`, also the envelope of what
/// is chosen, and the crossovers. There must be a series.
void draw_chart(const plan_view& plan, const std::vector<series>& drawn, const shown_table* choices,
                const std::string& axis, html& out);

}  // namespace ec::detail::planning
