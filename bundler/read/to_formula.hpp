// From a clause's syntax tree to a formula. Whatever is not understood becomes a term, which can
// cost an implication but never invents one.
#pragma once

#include "bundler/formula.hpp"
#include "bundler/read/probed.hpp"

namespace ec::bundler {

/// A boolean formula. A resource clause means "these resources can be had".
formula to_formula(const probed_annotation& probed, const cursor& clause);

/// Whether an expression is a resource clause.
bool is_need(const cursor& expression);

/// Which kind of need that is, such as "ec::cores_need"; or empty.
std::string need_class(const cursor& expression);

/// The string literal that an argument was made from, with its quotes.
std::optional<std::string> literal_in(const cursor& argument);

/// The object of a call to a member function.
std::optional<cursor> receiver_of(const cursor& call);

}  // namespace ec::bundler
