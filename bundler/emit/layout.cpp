#include "bundler/emit/layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"

namespace ec::bundler {
namespace {

/// The shortest tail of a variant's qualified name that no other variant of the bundle has.
std::string short_name(const variant& named, const bundle& of) {
  std::string qualified = named.declared.qualified_name();
  for (auto cut = qualified.rfind("::", qualified.find('<')); cut != std::string::npos;
       cut = qualified.rfind("::", cut - 1)) {
    std::string tail = qualified.substr(cut + 2);
    const auto shared = [&](const variant& other) {
      return &other != &named && detail::names(tail, other.declared.qualified_name());
    };
    if (std::ranges::none_of(of.variants, shared)) return tail;
  }
  return qualified;
}

std::string meaning_of(const clause& part, const function& owner, const surroundings& around) {
  return fmt::format("{} {} ({}) {}", absolute_prefix(owner.namespaces),
                     fmt::join(around.declarations, ""), observed_parameters(owner), part.code);
}

std::string function_for(const variant_layout& owner, std::size_t index, writer& out) {
  const variant& source = *owner.source;
  const clause& part = source.clauses[index];
  if (part.kind == clause_class::configuration && part.as_formula.op == operation::cpu)
    return fmt::format("::ec::detail::has_feature<::ec::detail::cpu_id::{}>", part.as_formula.key);
  return out.shared_name(meaning_of(part, source.declared, source.around),
                         owner.own_function(index));
}

}  // namespace

std::string identifier(std::string name) {
  std::erase_if(name, [](char c) { return c > 0 && std::isalnum(c) == 0 && c != '_'; });
  return name;
}

bool variant_layout::is_direct() const {
  return !source->may_decline && !source->declared.takes_context &&
         std::ranges::count(source->clauses, clause_class::resource, &clause::kind) == 0;
}

bundle_layout lay_out(const bundle& ranked, writer& out) {
  bundle_layout layout{&ranked,
                       out.fresh_name((ranked.is_extension ? "ec_extension_" : "ec_bundle_") +
                                      identifier(ranked.declared.name)),
                       {}};
  const auto add_measure = [&](const std::optional<measure>& given) {
    if (!given || !ranked.is_plannable()) return;
    const std::string scope = out.fresh_name(layout.scope + "_axis");
    const std::string own = absolute_prefix(given->owner.namespaces) + scope + "::value";
    layout.measure_functions[&*given] = out.shared_name(
        "measure " + meaning_of(given->expression, given->owner, given->around), own);
    if (layout.measure_functions[&*given] == own) layout.measure_scopes[&*given] = scope;
  };
  add_measure(ranked.metric);
  add_measure(ranked.key);
  for (const variant& each : ranked.variants) {
    add_measure(each.metric);
    const function& declared = each.declared;
    const std::string prefix = absolute_prefix(declared.namespaces);
    const std::string scope = out.fresh_name("ec_when_" + identifier(declared.name));
    std::string callee = declared.name + (declared.is_template ? "<>" : "");
    if (!declared.symbol.empty() && !declared.from_header) callee = scope + "_instance";
    if (each.is_description) callee = scope + "::run";
    if (declared.is_c && !declared.from_header) callee = fmt::format("{}::{}", c_namespace, callee);
    variant_layout& added = layout.variants.emplace_back(
        variant_layout{&each, short_name(each, ranked), scope, prefix + scope, prefix + callee});
    for (std::size_t i = 0; i < each.clauses.size(); ++i)
      added.clause_functions.push_back(function_for(added, i, out));
  }
  return layout;
}

std::string declaration(const function& declared, const function& spelling,
                        std::string_view attribute) {
  const bool as_written = spelling.from_header && absolute_prefix(spelling.namespaces) ==
                                                      absolute_prefix(declared.namespaces);
  std::vector<std::string> parameters;
  if (declared.takes_context) parameters.emplace_back("::ec::context&");
  for (std::size_t i = 0; i < declared.parameters.size(); ++i) {
    const parameter& spelled = spelling.parameters[i];
    parameters.push_back(type_specifier(as_written ? spelled.written : spelled.type) + " " +
                         declared.parameters[i].name);
  }
  return fmt::format(
      "{}{}{}{} {}({}){}", declared.c_linkage ? "extern \"C\" " : "", attribute,
      declared.exported && !declared.from_header ? "__attribute__((visibility(\"default\"))) " : "",
      type_specifier(as_written ? spelling.written_result : spelling.result), declared.name,
      fmt::join(parameters, ", "), declared.is_noexcept ? " noexcept" : "");
}

std::string c_twin(const function& bundle) {
  function twin = bundle;
  twin.c_linkage = true;
  twin.from_header = false;
  std::vector<std::string> names;
  for (const parameter& each : bundle.parameters) names.push_back(each.name);
  return fmt::format("namespace {0} {{\n{1};\n{1} {{ return ::{2}({3}); }}\n}}\n", c_namespace,
                     declaration(twin, bundle), bundle.name, fmt::join(names, ", "));
}

}  // namespace ec::bundler
