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
  /// An expression for the variant itself.
  std::string callee;

  [[nodiscard]] std::string clause_function(std::size_t index) const {
    return fmt::format("{}::clause_{}", full_scope, index);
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
  /// The namespace, beside its owner, that holds each metric and key.
  std::map<const measure*, std::string> measure_scopes{};

  [[nodiscard]] std::string measure_function(const measure& of) const {
    return absolute_prefix(of.owner.namespaces) + measure_scopes.at(&of) + "::value";
  }
};

bundle_layout lay_out(const bundle& ranked, writer& out);

/// "float sum(std::span<const float> v) noexcept". `spelling` has the same signature, and its types
/// are used as written if they mean the same in the namespace of `declared`.
std::string declaration(const function& declared, const function& spelling,
                        std::string_view attribute = {});

}  // namespace ec::bundler
