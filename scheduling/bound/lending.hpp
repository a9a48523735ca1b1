// Buffers that have been given for spans. Such a span points into the buffer's memory on the host,
// which is brought up to date only for code that may look there.
#pragma once

#include <ec/detail/call_state.hpp>

#include "resources/devices/stand_ins.hpp"

namespace ec::detail {

/// Whether the variant has promised that only its device jobs use its spans' elements.
EC_API bool keeps_spans_on_device(const variant_record& variant);

/// Before the call's clauses are tested, if one of them may read elements.
void settle_for_clauses(const call_state& call);

/// Lives while a variant runs.
class lent_spans : immovable {
 public:
  lent_spans(const call_state& call, const variant_record& variant, const lease& held);

 private:
  std::vector<buffer_argument> lent_;
  std::optional<stand_ins> for_jobs_;
};

}  // namespace ec::detail
