// Deciding whether one variant can run, for calls and for questions about them alike.
#pragma once

#include <ec/detail/selection.hpp>
#include <ec/explanation.hpp>

#include "dispatch/registry.hpp"

namespace ec::detail {

struct judgement {
  outcome result;
  /// The clause that ruled the variant out, or null.
  const clause_record* clause = nullptr;
};

/// Tests the clauses left to right, and resources last. `held` has the variant's resources if it
/// is applicable, and is empty otherwise.
judgement judge(const candidate& tried, arguments args, lease& held);

/// Puts a judgement into words. `note` is the reason given by a resource or a decline.
verdict word(const candidate& tried, judgement judged, std::string note = {});

}  // namespace ec::detail
