#include "bundler/read/clones.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/cpu_table.hpp"
#include "base/text.hpp"
#include "bundler/read/descriptions.hpp"
#include "bundler/read/mirror.hpp"

namespace ec::bundler {
namespace {

using detail::architecture;
using detail::feature_info;

constexpr std::string_view usual_levels = "x86_64_v2, x86_64_v3, x86_64_v4, sve";

/// By its features, since g++ inlines nothing into a function that has another "arch=".
void add_spellings(const feature_info& level, words& into) {
  if (!level.name.starts_with("x86_64_v")) return (void)into.emplace_back(level.target_spelling);
  for (const feature_info& each : detail::features_named(level.foundations))
    add_spellings(each, into);
}

std::string target_for(const feature_info& level, architecture family) {
  words spellings;
  add_spellings(level, spellings);
  return fmt::format("{}{}", family == architecture::arm ? "+" : "", fmt::join(spellings, ","));
}

std::vector<const feature_info*> levels_in(const annotation& used, diagnostics& found) {
  std::vector<const feature_info*> levels;
  for (const std::string& item :
       detail::split(used.text.empty() ? usual_levels : used.text, ", ")) {
    const feature_info* level = detail::find_feature(item);
    if (level != nullptr && !detail::vector_length(level->id)) {
      if (std::ranges::count(levels, level) == 0) levels.push_back(level);
      continue;
    }
    words known;
    for (const feature_info& each : detail::cpu_table) {
      if (!detail::vector_length(each.id)) known.emplace_back(each.name);
    }
    const std::string hint = detail::suggestion(item, known);
    found.error(
        used.locate(used.text.find(item)),
        fmt::format("in EC_TARGETS: unknown CPU level '{}'{}", item,
                    hint.empty() ? "; name a feature of ec::cpu, such as x86_64_v3" : hint));
  }
  return levels;
}

/// For a body in a source file, which the generated file cannot include.
bool copy_body(variant& into, const marked_function& marked, unit& parsed, header_map& headers,
               const std::string& macros, diagnostics& found) try {
  mirror copies(parsed, headers, into.around.includes);
  copies.copy_function(clang_getCursorDefinition(marked.declarations.back()), macros);
  into.copied = copies.text();
  return true;
} catch (const cannot_copy& failure) {
  found.error(into.declared.where,
              fmt::format("EC_TARGETS compiles '{}' again in the generated file, which cannot have "
                          "a copy of '{}'; move that to a header, and make it inline",
                          into.declared.name, failure.culprit.name()),
              {{parsed.locate(failure.culprit.location()).where, "declared here"}});
  return false;
}

}  // namespace

variant derived_variant(variant plain, std::string_view suffix, const words& features) {
  plain.declared.name += fmt::format(".{}", suffix);
  for (const std::string& feature : features)
    plain.clauses.push_back(cpu_clause(feature, plain.declared.where));
  return plain;
}

std::vector<variant> clones_of(const variant& plain, const marked_function& marked, unit& parsed,
                               header_map& headers, const std::string& macros, diagnostics& found) {
  const annotation* used = marked.find("EC_TARGETS");
  if (used == nullptr) return {};
  const function& declared = plain.declared;
  variant model = plain;
  model.is_reference = false;
  const bool is_copied =
      declared.is_defined && !declared.from_header && !declared.is_member() && !declared.is_c;
  if (is_copied && !copy_body(model, marked, parsed, headers, macros, found)) return {};

  const std::string triple = target_triple(parsed);
  const architecture family = triple.starts_with("x86_64") ? architecture::x86 : architecture::arm;
  const bool is_known =
      family == architecture::x86 || triple.starts_with("aarch64") || triple.starts_with("arm64");
  std::vector<variant> clones;
  for (const feature_info* level : levels_in(*used, found)) {
    if (!is_known || (level->family != family && level->family != architecture::both)) continue;
    clones.push_back(derived_variant(model, level->name, {std::string(level->name)}));
    clones.back().target = target_for(*level, family);
  }
  return clones;
}

}  // namespace ec::bundler
