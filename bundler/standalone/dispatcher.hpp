// One bundle in a standalone file.
//
// A function named `choose` has the ranking, and can settle any call. Where the input clauses are
// few and harmless, their outcomes index a table whose slots lead there until it has filled them.
// With no such clause that is one jump through one pointer. Otherwise the bundle is a chain of
// `if`s, and leaves to `choose` the first call, and all while a preference or a plan changes the
// order.
#pragma once

#include "bundler/emit/writer.hpp"
#include "bundler/standalone/built_in_plan.hpp"

namespace ec::bundler {

struct dispatcher_context {
  bool is_c;
  section_family family;
  /// The CPU features that have been tested so far.
  std::set<std::string> used{};
  /// By its condition, the macro for each of the library's own switches.
  std::map<std::string, std::string> switches{};
};

/// `plan` may be empty.
void write_dispatcher(const bundle& of, const std::vector<plan_row>& plan,
                      dispatcher_context& context, writer& out);

}  // namespace ec::bundler
