// Declarations in a standalone file. They have the types that the user wrote, since `size_t` and
// `int64_t` are not the same wherever the file will be compiled.
#pragma once

#include "bundler/model.hpp"

namespace ec::bundler {

/// "float name(const float *v, size_t n)"
std::string prototype(const function& spelling, std::string_view name);

/// "(v, n)"
std::string passed_arguments(const function& declared);

/// With a blank after it, or empty.
std::string linkage_of(const function& declared, bool is_c);

/// Declares a variant, unless a header does, and returns an expression for it.
std::string declare_variant(const function& declared, const function& bundle, bool is_c,
                            std::string& code);

/// The header that declares a variant for the standalone file, if one does.
std::optional<include> header_of(const function& variant, bool is_c);

/// An expression from an annotation, as a function of just those parameters that it names.
struct expression_function {
  std::string definition;
  /// With the bundle's names for them.
  std::string call;
};

expression_function function_for(const std::string& name, std::string_view result,
                                 const std::string& expression, const function& owner,
                                 const surroundings& around, const function& bundle, bool is_c);

}  // namespace ec::bundler
