// What the bundler knows about the user's code: plain data, filled by read/, joined by link.cpp,
// ordered by rank/ and printed by emit/.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ec/detail/records.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bundler/diagnostics.hpp"
#include "bundler/formula.hpp"

namespace ec::bundler {

using detail::clause_class;

/// Past these, `generate` refuses. Ranking is quadratic in the variants of a bundle.
inline constexpr std::size_t max_variants = 256;
inline constexpr std::size_t max_annotation_bytes = 8192;
inline constexpr std::size_t max_clause_depth = 256;
inline constexpr std::size_t max_parameters = 100;

enum class passing : std::uint8_t { value, lvalue, rvalue };
enum class copying : std::uint8_t { impossible, by_constructor, trivial };

struct parameter {
  /// Made up if the user gave none.
  std::string name;
  /// Canonical: the same text in every file, and valid in any namespace.
  std::string type;
  /// As the user wrote it, which is valid only beside the declaration.
  std::string written;
  passing passed = passing::value;
  /// Of a parameter passed by value.
  copying copied = copying::trivial;
};

struct namespace_name {
  std::string name;
  bool is_inline = false;
};

struct function {
  place where;
  std::vector<namespace_name> namespaces;
  std::string name;
  std::string result;
  std::string written_result;
  /// Without the `ec::context&`.
  std::vector<parameter> parameters;
  bool takes_context = false;
  bool is_noexcept = false;
  bool c_linkage = false;
  /// It asks for default visibility.
  bool exported = false;
  bool is_template = false;
  bool is_defined = false;
  /// The generated file includes the header that declares it, instead of declaring it again.
  bool from_header = false;

  /// Without inline namespaces.
  [[nodiscard]] std::string qualified_name() const;
  /// "(int, float)"
  [[nodiscard]] std::string parameter_types() const;
  [[nodiscard]] std::string id() const { return qualified_name() + parameter_types(); }
  /// "float (int, float)"
  [[nodiscard]] std::string signature() const;
};

/// `<name>` for a system header, or else a real path.
using include = std::string;

/// What generated code needs in order to mean the same by an expression as the user's file did.
struct surroundings {
  std::set<include> includes;
  /// Template arguments, then using-declarations and aliases.
  std::vector<std::string> declarations;
};

struct clause {
  place where;
  /// As written, with macros expanded.
  std::string text;
  /// The same, with the file's own constants replaced by their values.
  std::string code;
  clause_class kind = clause_class::input;
  bool is_bool = true;
  formula meaning;
};

struct variant {
  function declared;
  /// As written in EC_VARIANT.
  std::string bundle_name;
  place bundle_name_at;
  /// Whether its file is one of the inputs.
  bool given = false;

  std::vector<clause> clauses;
  surroundings around;
  std::vector<std::string> traits;
  int rank = 0;
  bool may_decline = false;
  bool is_reference = false;
  std::set<std::string> settings;
  std::set<std::string> resources;

  [[nodiscard]] bool unconditional() const {
    return std::ranges::all_of(clauses, [](const clause& c) { return c.meaning.is_true(); });
  }
  [[nodiscard]] bool always_runs() const { return unconditional() && !may_decline; }
};

struct bundle {
  function declared;
  bool given = false;
  std::optional<clause> metric;
  surroundings around;
  /// Empty until linked; in static order once ranked.
  std::vector<variant> variants;

  /// It cannot throw `ec::no_variant` at its caller.
  [[nodiscard]] bool must_not_fail() const { return declared.is_noexcept || declared.c_linkage; }
};

/// An EC_ADAPTER or EC_CHECK function.
struct helper {
  std::string bundle_name;
  place bundle_name_at;
  std::vector<namespace_name> namespaces;
};

/// All that was found in some files.
struct program {
  std::vector<bundle> bundles;
  std::vector<variant> variants;
  std::vector<helper> helpers;
  /// Every file that was read.
  std::set<std::string> dependencies;
};

/// The qualified name that `name` means inside `from`: by C++'s outward search, or failing that,
/// as a using-directive would have it, the only one that ends in `name`.
std::optional<std::string> look_up(const std::string& name, const std::vector<namespace_name>& from,
                                   const std::set<std::string>& known);

}  // namespace ec::bundler
