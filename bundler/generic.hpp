// How the template parameters of a variant go with those of its bundle.
#pragma once

#include "bundler/model.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {

/// For the leading template parameters of a variant, the bundle's that they are given: the one of
/// the same name, or else of the same position. The rest are deduced, and so are all if those
/// would not make the two take the same. Both functions are as written.
std::vector<const template_parameter*> given_arguments(const function& variant,
                                                       const function& bundle);

/// "<T, N>", in the bundle's terms. Empty if the variant has no template parameters of its own.
std::string argument_list(const function& variant, const function& bundle);

/// From the variant's names for its parameters, of either kind, to the bundle's.
renaming bundles_names(const function& variant, const function& bundle);

/// Whether two of its instances can have one signature. It is as written.
bool needs_its_arguments(const function& bundle);

/// From the name of each template parameter of an instance to its value.
renaming values_of(const function& instance);

/// Declarations that give those names their values, such as "using T = float;".
std::vector<std::string> bindings_of(const function& instance);

}  // namespace ec::bundler
