// What runs of bound calls teach, under any scheduler.
#pragma once

#include <ec/detail/call_state.hpp>

namespace ec::detail {

class run_timer : immovable {
 public:
  /// Just before the variant runs, since that may consume its arguments. `is_plain` says that the
  /// runtime has chosen it.
  run_timer(const call_state& call, const variant_record& variant, bool is_plain);

  /// Once it has returned: adds its time, less that of moving buffers, to the bundle's experience.
  void note(const lease& held) const;

 private:
  /// Null if the run has nothing to teach.
  const variant_state* variant_ = nullptr;
  double key_ = 0;
  double metric_ = 0;
  double start_ = 0;
  double moving_before_ = 0;
};

}  // namespace ec::detail
