#include "bundler/read/targets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/cpu_table.hpp"
#include "base/text.hpp"

namespace ec::bundler {
namespace {

/// Whether all of it is one vector, which is when x86-64 passes it in a vector register.
bool is_one_vector(CXType type, long long bytes) {
  type = clang_getCanonicalType(type);
  if (clang_Type_getSizeOf(type) != bytes) return false;
  if (type.kind == CXType_Vector || type.kind == CXType_ExtVector) return true;
  if (type.kind == CXType_ConstantArray)
    return is_one_vector(clang_getArrayElementType(type), bytes);
  if (type.kind != CXType_Record || clang_Type_getAlignOf(type) != bytes) return false;
  std::vector<cursor> fields;
  const auto add = [](CXCursor field, CXClientData list) {
    static_cast<std::vector<cursor>*>(list)->emplace_back(field);
    return CXVisit_Continue;
  };
  clang_Type_visitFields(type, add, &fields);
  // With no fields its data is in a base, which libclang does not show of a template's instance.
  return fields.empty() || std::ranges::any_of(fields, [&](const cursor& field) {
           return is_one_vector(field.type(), bytes);
         });
}

}  // namespace

words attribute_targets(const cursor& declared) {
  // libclang exposes them only by printing the declaration.
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declared);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  const std::string printed = take(clang_getCursorPrettyPrinted(declared, policy));
  clang_PrintingPolicy_dispose(policy);

  words targets;
  for (const std::string_view opening : {"[[gnu::target(\"", "__attribute__((target(\""}) {
    for (auto at = printed.find(opening); at != std::string::npos; at = printed.find(opening, at)) {
      at += opening.size();
      targets.push_back(printed.substr(at, printed.find('"', at) - at));
    }
  }
  return targets;
}

std::string highway_target(std::string_view name) {
  std::string target;
  for (const std::string& word : detail::split(detail::lowercase(name), "_")) {
    if (word == "without") break;
    for (const std::string& candidate : {word, "sve_" + word}) {
      if (detail::find_feature(candidate) != nullptr) target += candidate + ",";
    }
  }
  return target;
}

feature_names compiled_features(const function& declared, const words& targets,
                                const instruction_set& file, const compile_flags& flags,
                                diagnostics& found) {
  instruction_set all = file;
  for (const std::string& target : targets) {
    instruction_set added = enabled_by_target(target, flags);
    all.features.merge(added.features);
    all.untestable.merge(added.untestable);
  }
  if (!all.untestable.empty()) {
    found.error(
        declared.where,
        fmt::format("variant '{}' is compiled for '{}', which ecbundle cannot test for; name "
                    "only the features that it uses, or move that code to a function of "
                    "its own and guard the variant with a clause",
                    declared.name, fmt::join(all.untestable, "', '")));
  }
  return all.features;
}

std::vector<clause> feature_clauses(const feature_names& features, const words& targets,
                                    const place& where) {
  // One that the user has named is left out only if another extends it.
  feature_names named;
  for (const std::string& target : targets) named.merge(named_by_target(target));
  feature_names implied;
  for (const std::string& name : features) {
    for (const std::string& below : with_all_foundations({name})) {
      if (below != name && !named.contains(below)) implied.insert(below);
    }
    for (auto below = detail::features_named(detail::find_feature(name)->foundations);
         !below.empty(); below = detail::features_named(below.front().foundations)) {
      implied.emplace(below.front().name);
    }
  }
  std::vector<clause> clauses;
  for (const auto& feature : detail::cpu_table) {
    const std::string name(feature.name);
    if (!features.contains(name) || implied.contains(name)) continue;
    clauses.push_back(cpu_clause(name, where));
  }
  return clauses;
}

void check_vector_passing(const cursor& declared, const function& described,
                          const feature_names& features, const feature_names& baseline,
                          diagnostics& found) {
  const feature_names has = with_all_foundations(features);
  const CXType signature = declared.type();
  if (described.is_generic) return;
  for (const auto& [feature, bytes] : {std::pair("avx", 32), std::pair("avx512f", 64)}) {
    if (has.contains(feature) == baseline.contains(feature)) continue;
    for (int i = -1; i < clang_getNumArgTypes(signature); ++i) {
      const CXType passed = i < 0 ? clang_getResultType(signature)
                                  : clang_getArgType(signature, static_cast<unsigned>(i));
      if (!is_one_vector(passed, bytes)) continue;
      return found.error(
          described.where,
          fmt::format("variant '{}' {} a '{}' by value, which goes in a register with {} and in "
                      "memory without, so it and the bundle would disagree; pass it by reference",
                      described.name, i < 0 ? "returns" : "takes",
                      take(clang_getTypeSpelling(passed)), feature));
    }
  }
}

}  // namespace ec::bundler
