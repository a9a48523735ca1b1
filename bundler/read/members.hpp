// A member is read as a function whose first parameter is its object.
#pragma once

#include "bundler/model.hpp"
#include "bundler/read/marked.hpp"

namespace ec::bundler {

/// The classes around a declaration, outermost first.
std::vector<cursor> classes_of(const cursor& declared);

/// All but the values of its template parameters.
membership read_membership(unit& parsed, const cursor& declared);

/// Why the generated file could not define or call this member, or nothing.
std::string member_obstacle(unit& parsed, const marked_function& marked, bool is_bundle);

/// With expressions that mean the same outside the class: `taps_` becomes `ec_self.taps_`, and a
/// static `lanes` becomes `ec_class::lanes`. `as_written` undoes that.
marked_function seen_from_outside(marked_function marked, const function& declared);

}  // namespace ec::bundler
