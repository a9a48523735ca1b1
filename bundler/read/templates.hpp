// Which overloads of its bundle a template variant fits. Clang decides, by the rules for taking a
// template's address, so constraints and default template arguments work as they do anywhere.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bundler/model.hpp"
#include "bundler/read/cursor.hpp"

namespace ec::bundler {

/// A declaration, named `name`, that compiles if the template fits `overload`.
std::string fit_probe(const std::string& name, const cursor& generic, const function& declared,
                      const function& overload);

/// The same for a description, whose result is not the bundle's.
std::string call_probe(const std::string& name, const function& declared, const function& overload);

/// The specialisation of `generic` that such a declaration chose, if it compiled.
std::optional<cursor> fitted(const cursor& probe, const cursor& generic);

/// Declarations that give the template's parameters their values, such as "using T = float;".
std::vector<std::string> template_bindings(const cursor& generic, const cursor& specialisation);

}  // namespace ec::bundler
