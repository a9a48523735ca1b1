// The names in a generated file, and what its parts have in common.
#pragma once

#include "bundler/emit/writer.hpp"

namespace ec::bundler {

struct variant_layout {
  const variant* source;
  /// What `ec::variant::name()` returns.
  std::string name;
  /// The namespace that holds its clauses, and that namespace in full.
  std::string scope;
  std::string full_scope;
  /// An expression for the variant, or for a function `run` in that namespace that calls it.
  std::string callee;
  /// If that function calls a body of the user's, an expression for this.
  std::string body;
  /// A function for each clause. Variants share those that are alike.
  std::vector<std::string> clause_functions{};

  /// The name that the function of this clause has if it is the variant's own.
  [[nodiscard]] std::string own_function(std::size_t index) const {
    return fmt::format("{}::clause_{}", full_scope, index);
  }
  [[nodiscard]] bool has_run() const {
    return source->is_description || !source->target.empty() || source->declared.is_member();
  }
  [[nodiscard]] bool is_adapted() const {
    return source->declared.takes_context || source->may_decline;
  }
  /// A member of `calls` that runs it, given a frame.
  [[nodiscard]] std::string thunk() const {
    return fmt::format("calls::{}<{}, {}>",
                       source->declared.takes_context ? "invoke_with_context" : "invoke", callee,
                       source->may_decline);
  }
  /// Whether the wrapper can simply jump to it.
  [[nodiscard]] bool is_direct() const;
  /// Whether it is a generator whose kernel the wrapper can look up and enter by itself.
  [[nodiscard]] bool is_entered() const {
    return source->is_generator && !source->may_decline && !source->leases();
  }
};

struct bundle_layout {
  const bundle* source;
  /// The namespace, beside the bundle, that holds its tables.
  std::string scope;
  std::vector<variant_layout> variants;
  /// A function for each metric and key; and for those that share no earlier one, the namespace
  /// that holds it, beside its owner.
  std::map<const measure*, std::string> measure_functions{};
  std::map<const measure*, std::string> measure_scopes{};

  [[nodiscard]] const std::string& measure_function(const measure& of) const {
    return measure_functions.at(&of);
  }
};

/// For a bundle that is a template, a member or inline, the function that is its wrapper, which its
/// definition calls. For another, the bundle itself.
function entry_of(const bundle& whole);

/// An expression for a function of the bundle's signature that is the bundle, or leads to it.
std::string bundle_callee(const bundle& whole);

/// The arguments of a function, to look at or to pass on: "(a, ::std::move(b))".
std::string arguments(const function& declared, bool pass_on);

/// The name of an operator, too, must give one.
std::string identifier(std::string name);

bundle_layout lay_out(const bundle& ranked, writer& out);

/// "float sum(std::span<const float> v) noexcept". `spelling` has the same signature, and its types
/// are used as written if they mean the same in the namespace of `declared`.
std::string declaration(const function& declared, const function& spelling,
                        std::string_view attribute = {});

/// Unless a header does. A specialisation goes by the name `stand_in`, since to declare it would
/// take its template, which may be in a source file.
void declare_variant(const variant& source, const function& bundle, const std::string& stand_in,
                     writer& out);

/// Where a C++ file declares what C defines. A header may have given the name to a C++ function.
inline constexpr std::string_view c_namespace = "ec_c";

/// For a bundle that is called from C though it lacks C linkage: a function of that name for C.
std::string c_twin(const function& bundle);

}  // namespace ec::bundler
