// Deciding whether one variant can run, for calls and for questions about them alike.
#pragma once

#include <ec/detail/selection.hpp>
#include <ec/explanation.hpp>

#include "dispatch/registry.hpp"

namespace ec::detail {

/// A lease that takes nothing, so that asking cannot make another call find a resource busy.
class dry_lease : immovable {
  frame outer_{.parent = current_frame, .shares = {}};
  frame_guard inside_{outer_};

 public:
  dry_lease() { held.is_dry = true; }

  lease held;
};

/// Times the variant that runs in place of one that is put off.
struct stopwatch : holding {
  /// Null if none has.
  const variant_state* ran = nullptr;
  const lease* held = nullptr;
  double key = 0;
  double metric = 0;
};

struct judgement {
  outcome result;
  /// The clause that ruled the variant out, or null.
  const clause_record* clause = nullptr;
  /// As `put_off` left them.
  bool is_put_off = false;
  stopwatch* started = nullptr;
};

/// Says that the need which is about to be refused would be met on demand. In a call it may give
/// a `stopwatch`, which is released when the variant that runs instead has ended.
EC_API void put_off(stopwatch* started = nullptr);

/// Whether it comes from an EC_GENERATOR.
inline bool is_generator(const variant_record& variant) {
  const std::span<const char* const> traits = traits_of(variant);
  return !traits.empty() && traits.back() == generator_trait;
}

/// Tests the clauses left to right, and resources last. `held` has the variant's resources if it
/// is applicable, and is empty otherwise. `instead` replaces the plan's bounds.
EC_API judgement judge(const candidate& tried, arguments args, lease& held,
                       const lease_bounds* instead = nullptr, urgency asked = urgency::question);

/// Puts a judgement into words. `note` is the reason given by a resource or a decline.
EC_API verdict word(const candidate& tried, judgement judged, std::string note = {});

/// Adds a verdict on one step of `order`, with the planned time on `held` if it is applicable. It
/// replaces one on the same variant with other resources.
void add_verdict(explanation& account, verdict said, const candidate& tried,
                 const call_order& order, const lease& held);

}  // namespace ec::detail
