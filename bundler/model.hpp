// What the bundler knows about the user's code: plain data, filled by read/, joined by link.cpp,
// ordered by rank/ and printed by emit/.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ec/detail/planning.hpp>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "bundler/diagnostics.hpp"
#include "bundler/formula.hpp"

namespace ec::bundler {

using detail::clause_class;

/// Past these, `generate` refuses. Ranking is quadratic in the variants of a bundle.
using detail::max_variants;
inline constexpr std::size_t max_annotation_bytes = 8192;
inline constexpr std::size_t max_clause_depth = 256;
inline constexpr std::size_t max_clauses = 10'000;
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
  /// The same, but always, and with its qualifiers and array bounds: "const uint32_t[8]".
  std::string spelled;
  passing passed = passing::value;
  /// Of a parameter passed by value.
  copying copied = copying::trivial;
  /// On a template parameter. `type` is then as written.
  bool is_dependent = false;

  [[nodiscard]] bool is_pack() const { return spelled.ends_with("..."); }
};

struct template_parameter {
  enum class form : std::uint8_t { type, value, other };

  /// Made up if the user gave none.
  std::string name;
  /// "std::integral T"
  std::string declaration;
  form is = form::type;
  bool is_pack = false;
  bool has_default = false;
  /// In an instance, as code. Empty unless it is one type or an integer.
  std::string value{};
  /// EC_TUNE gives its value, which is then as written there.
  bool is_tuned = false;

  /// It stands for an `auto` among the function's parameters.
  [[nodiscard]] bool is_invented() const { return name.find(':') != std::string::npos; }
};

/// `<name>` for a system header, or else a real path.
using include = std::string;

/// Empty for a free function.
struct membership {
  /// Their own names, outermost first.
  std::vector<std::string> classes;
  /// Canonical; but of a template as written, its qualified name.
  std::string type;
  /// clang's name for the class as written.
  std::string usr;
  include header;
  /// Of all those classes.
  std::vector<template_parameter> template_parameters;
  /// It is not static, and so its first parameter is its object.
  bool has_object = false;
  bool is_const = false;
  /// "&", "&&" or nothing.
  std::string reference;
  bool is_public = true;

  /// " const &"
  [[nodiscard]] std::string qualifiers() const;
  /// "const of_class &"
  [[nodiscard]] std::string object_type(std::string_view of_class) const;
};

struct namespace_name {
  std::string name;
  bool is_inline = false;
};

struct function {
  place where;
  std::vector<namespace_name> namespaces;
  membership member;
  std::string name;
  /// What follows that to name an instance of a function template: "<float>", or "<>".
  std::string arguments;
  std::vector<template_parameter> template_parameters;
  /// Its key in `program::definitions`.
  std::string usr;
  std::string result;
  std::string written_result;
  std::string spelled_result;
  /// Without the `ec::context&`.
  std::vector<parameter> parameters;
  /// By name, a hash for each class that those and the result lead to.
  std::map<std::string, std::uint64_t> layouts;
  bool takes_context = false;
  bool is_noexcept = false;
  bool c_linkage = false;
  /// C declares it. Without `c_linkage`, C++ sees it as well, in a header with no `extern "C"`.
  bool is_c = false;
  /// It asks for default visibility.
  bool exported = false;
  /// Or a member of one.
  bool is_template = false;
  /// It has a concept or a requires-clause.
  bool is_constrained = false;
  /// A template as written, where others are its instances.
  bool is_generic = false;
  /// One of a bundle's EC_INSTANCES. Its arguments are part of its name.
  bool is_instance = false;
  /// Then, its name as that list has it, with no blanks.
  std::string listed_as;
  bool is_inline = false;
  /// For an explicit specialisation, whose name is like "kernel<4>": its name for the linker.
  std::string symbol;
  bool is_defined = false;
  /// The generated file includes the header that declares it, instead of declaring it again.
  bool from_header = false;

  [[nodiscard]] bool is_member() const { return !member.classes.empty(); }
  /// Without the object.
  [[nodiscard]] std::span<const parameter> declared_parameters() const {
    return std::span(parameters).subspan(member.has_object ? 1 : 0);
  }
  /// Those of its classes, and then its own.
  [[nodiscard]] std::vector<template_parameter> all_template_parameters() const;
  /// Its namespaces, and then its classes.
  [[nodiscard]] std::vector<namespace_name> scopes() const;
  /// Without inline namespaces.
  [[nodiscard]] std::string qualified_name() const;
  /// The same with no template arguments, which is how annotations name it.
  [[nodiscard]] std::string family_name() const;
  /// Whether a name that has led to its family means it: one with arguments means one instance.
  [[nodiscard]] bool is_meant_by(const std::string& written) const;
  /// "(int, float)"
  [[nodiscard]] std::string parameter_types() const;
  [[nodiscard]] std::string id() const { return qualified_name() + parameter_types(); }
  /// "float (int, float)"
  [[nodiscard]] std::string signature() const;
};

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
  formula as_formula;
  /// Canonical, for a resource clause or a measure.
  std::string type{};
};

inline clause cpu_clause(const std::string& feature, const place& where) {
  return {where, "ec::cpu." + feature, "::ec::cpu." + feature, clause_class::configuration,
          false, cpu_formula(feature)};
}

/// An EC_METRIC or EC_PLAN_KEY, and the function whose parameters it is over.
struct measure {
  clause expression;
  function owner;
  surroundings around;
  /// Of what it calls.
  std::set<std::string> uses;
};

enum class purpose : std::uint8_t { adapter, check, strategy };

/// An EC_ADAPTER, EC_CHECK or EC_STRATEGY function.
struct helper {
  function declared;
  purpose serves = purpose::adapter;
  /// As written: a bundle, or for an adapter perhaps a variant.
  std::string target;
  place target_at;
  /// How many of a template's leading parameters must be given, since they cannot be deduced.
  std::size_t undeduced = 0;
  /// Its name for the linker, if a plain declaration in the generated file would not find it.
  std::string symbol;
  /// Nothing promises that `symbol` is linked.
  bool is_weak = false;
  std::set<include> includes;
  /// Copies of the types that it needs from its source file, each in its namespaces.
  std::string mirrored;
  /// Why the generated file cannot call it, or empty.
  std::string obstacle;
};

struct variant {
  function declared;
  /// As written in EC_VARIANT.
  std::string bundle_name;
  place bundle_name_at;
  /// Whether its file is one of the inputs.
  bool given = false;
  /// The input in whose parse it was found.
  std::string found_in;

  std::vector<clause> clauses;
  surroundings around;
  std::vector<std::string> traits;
  int rank = 0;
  bool may_decline = false;
  bool is_reference = false;
  std::set<std::string> settings;
  std::set<std::string> resources;
  std::optional<measure> metric;
  std::vector<helper> adapters;
  /// As in `source_record`.
  detail::fingerprint code = 0;
  detail::fingerprint reach = 0;
  /// It comes from a function that only says what is to be done: an EC_MAPREDUCE or EC_GENERATOR.
  bool is_description = false;
  bool is_generator = false;
  /// Once that is lowered, the statement that the generated file defines it with.
  std::string body;
  /// For a clone of EC_TARGETS, its target attribute; and if a source file has the body, a copy of
  /// that and of what it needs.
  std::string target;
  std::string copied;
  /// If it is a template that was fitted to one of EC_INSTANCES, the id of that.
  std::string instance;

  /// For one of EC_TUNE, which combination it is, from 1.
  std::size_t combination = 0;
  bool on_device = false;

  /// The function that it calls: of a clone or a combination, the one that was written.
  [[nodiscard]] std::string written_name() const {
    const std::string& name = declared.name;
    return name.substr(0, combination != 0 ? name.find('<')
                          : target.empty() ? std::string::npos
                                           : name.rfind('.'));
  }
  [[nodiscard]] const char* noun() const {
    return is_generator ? "generator" : is_description ? "description" : "variant";
  }
  /// Whether one of its clauses, other than a generator's own, leases something.
  [[nodiscard]] bool leases() const {
    return std::ranges::count(clauses, clause_class::resource, &clause::kind) > int{is_generator};
  }
  [[nodiscard]] bool unconditional() const {
    return std::ranges::all_of(clauses, [](const clause& c) { return c.as_formula.is_true(); });
  }
  [[nodiscard]] bool always_runs() const { return unconditional() && !may_decline; }
};

struct bundle {
  function declared;
  bool given = false;
  /// For an EC_INTERFACE, the bundle as written; once linked, its id.
  std::string interface_of{};
  place interface_of_at{};
  std::optional<measure> metric{};
  std::optional<measure> key{};
  std::optional<detail::tolerance> tolerance{};
  std::vector<detail::in_place_record> in_place{};
  surroundings around{};
  /// Empty until linked; in static order once ranked.
  std::vector<variant> variants{};
  std::vector<helper> adapters{};
  std::vector<helper> checks{};
  std::optional<helper> strategy{};
  /// Among its types, those that PFR must be kept away from.
  std::set<std::string> unbindable{};
  bool learns = false;
  /// Another library defines it, and all of the above is to be added to that.
  bool is_extension = false;
  /// For a template, a member or an inline function: as `definition_head` gives it.
  std::string head{};
  /// For one of EC_INSTANCES: what holds within that definition for it alone.
  std::string condition{};
  /// Of a template: two instances can have one signature.
  bool needs_arguments = false;
  /// Of a template as written: it has variants, for the instances that are in no table.
  bool is_walked = false;
  /// As in `planning_record`.
  detail::fingerprint axes = 0;
  detail::fingerprint inputs = 0;

  /// The CPU features that the generated file is compiled for.
  std::set<std::string> baseline{};

  /// Whether its definition belongs in the generated header, if there is one.
  [[nodiscard]] bool is_for_header() const { return declared.is_template || declared.is_inline; }
  /// Its metric and key, and the metrics of its variants, if it is plannable.
  [[nodiscard]] std::vector<const measure*> measures() const;
  /// Whether a plan can have anything to say about it.
  [[nodiscard]] bool is_plannable() const;
  /// It has no adapter, and the default one can serve it.
  [[nodiscard]] bool is_plain() const;
  [[nodiscard]] bool is_verifiable() const { return is_plannable() || is_plain(); }
  /// The position of the parameter that is its metric, or the number of parameters.
  [[nodiscard]] std::size_t length_parameter() const;
  /// Of a ranked bundle: the position of the variant that the others are checked against.
  [[nodiscard]] std::size_t reference() const;
  /// The last variant that always runs, or null.
  [[nodiscard]] const variant* last_resort() const;
  /// It cannot throw `ec::no_variant` at its caller.
  [[nodiscard]] bool must_not_fail() const {
    return declared.is_noexcept || declared.c_linkage || declared.is_c;
  }
};

/// A function, variable or type of the user's own.
struct definition {
  detail::fingerprint code = 0;
  /// Those that it names.
  std::set<std::string> uses;
};

using definition_map = std::map<std::string, definition>;

/// Everything that goes by one name: overloads, specialisations, a class with all its members.
struct named_code {
  std::set<detail::fingerprint> texts;
  /// The names that those mention.
  std::set<std::string> uses;
};

/// By qualified name. Functions and variables are also there by `any_scope` and their own name.
inline constexpr const char* any_scope = "*::";
using reach_map = std::map<std::string, named_code>;

/// All that was found in some files.
struct program {
  std::vector<bundle> bundles;
  std::vector<variant> variants;
  std::vector<helper> helpers;
  /// By clang's name for each, which is the same in every file.
  definition_map definitions;
  reach_map reach;
  /// By qualified name, the bundles and variants as the language that is not the output's sees
  /// them.
  std::map<std::string, function> foreign;
  /// The sources of which anything was said; and whether an error was.
  std::map<std::string, bool> faulty;
  /// Every file that was read.
  std::set<std::string> dependencies;
};

/// The qualified name that `name` means inside `from`: by C++'s outward search, or failing that,
/// as a using-directive would have it, the only one that ends in `name`.
std::optional<std::string> look_up(const std::string& name, const std::vector<namespace_name>& from,
                                   const std::set<std::string>& known);

}  // namespace ec::bundler
