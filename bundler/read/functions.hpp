// From an annotated declaration to the model's `function`, and the rules that it must follow.
#pragma once

#include <cstdint>
#include <optional>

#include "bundler/model.hpp"
#include "bundler/read/marked.hpp"

namespace ec::bundler {

enum class role : std::uint8_t { bundle, variant, helper };

/// The role that its annotations give a function, or nothing if that was an error.
std::optional<role> check_role(unit& parsed, const marked_function& marked, diagnostics& found);

/// The annotation that gives a function its role.
const annotation& naming_annotation(const marked_function& marked);

/// For a helper that is a template, this lacks the result and the parameters.
function describe(unit& parsed, const marked_function& marked, role played);

/// Turns a template as written into this instance of it.
void instantiate(const cursor& instance, role played, function& generic);

/// Fills in the result and the parameters.
void read_signature(const cursor& declared, role played, function& into);

/// Outermost first.
std::vector<namespace_name> namespaces_of(const cursor& declared);

/// The parameters of a function or a template.
std::vector<cursor> parameters_of(const cursor& declared);

bool starts_with_context(const cursor& declared);

/// Each EC_IN_PLACE of a bundle.
std::vector<detail::in_place_record> read_in_place(const marked_function& marked,
                                                   const function& declared, diagnostics& found);

}  // namespace ec::bundler
