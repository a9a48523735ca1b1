// Asking strategies which variant a call should try first.
#pragma once

#include "dispatch/ranking.hpp"

namespace ec::detail {

/// The name of an `ec::strategy_scope`'s.
inline constexpr const char* scope_strategy = "of this scope";

/// The variant that a strategy means by `name`. Warns if there is none.
steering steering_by(const ranking& ranked, std::string_view name, const char* strategy);

/// `scope` is the innermost for the bundle on this thread, or null.
steering consult_strategies(const ranking& ranked, arguments args, strategy_frame* scope);

/// Null too while a call that it has steered is running.
strategy_frame* scope_for(const bundle_state& bundle);

/// For a call that came to the runtime while the bundle is detoured.
void note_detour(bundle_state& bundle);

}  // namespace ec::detail
