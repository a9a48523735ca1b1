// Which of the overloads and instances that a variant names it serves, and whether it can.
#pragma once

#include "bundler/model.hpp"

namespace ec::bundler {

/// A function that is no template serves all that have its signature; and a template as written,
/// if some instance of that could have it.
std::vector<bundle*> served_by(const variant& each, const std::vector<bundle*>& named);

/// Reports what would keep generated code from calling it, or from testing its clauses.
void check_serving(const variant& each, const bundle& served, diagnostics& found);

}  // namespace ec::bundler
