// Which overloads of its bundle a template variant fits. Clang decides, by the rules for taking a
// template's address, so constraints and default template arguments work as they do anywhere.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bundler/model.hpp"
#include "bundler/read/cursor.hpp"

namespace ec::bundler {

/// Empty if it is not a template itself.
std::vector<template_parameter> template_parameters_of(const cursor& declared);

bool is_constrained(const cursor& declared);

/// Gives the template parameters of `into`, and those of its classes, the values that they have in
/// `instance`.
void read_values(const cursor& instance, function& into);

/// A declaration, named `name`, that compiles if the template fits `overload`. `declared` has the
/// arguments that are not to be deduced.
std::string fit_probe(const std::string& name, const function& declared, const function& overload);

/// The same for a description, whose result is not the bundle's.
std::string call_probe(const std::string& name, const function& declared, const function& overload);

/// The specialisation of `generic` that such a declaration chose, if it compiled.
std::optional<cursor> fitted(const cursor& probe, const cursor& generic);

}  // namespace ec::bundler
