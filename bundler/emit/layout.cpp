#include "bundler/emit/layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace ec::bundler {
namespace {

/// The shortest tail of a variant's qualified name that no other variant of the bundle has.
std::string short_name(const variant& named, const bundle& of) {
  std::string qualified = named.declared.qualified_name();
  std::vector<std::size_t> cuts;
  for (std::size_t at = 0; at < qualified.size();) {
    if (std::string_view(qualified).substr(at).starts_with("::")) cuts.insert(cuts.begin(), at);
    at = qualified[at] == '<' ? end_of_group(qualified, at) : at + 1;
  }
  for (const std::size_t cut : cuts) {
    std::string tail = qualified.substr(cut + 2);
    const auto shared = [&](const variant& other) {
      return &other != &named && detail::names(tail, other.declared.qualified_name());
    };
    if (std::ranges::none_of(of.variants, shared)) return tail;
  }
  return qualified;
}

std::string meaning_of(const clause& part, const function& owner, const surroundings& around) {
  return fmt::format("{}{} {} ({}) {}", absolute_prefix(owner.namespaces), owner.member.type,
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

function entry_of(const bundle& whole) {
  function entry = whole.declared;
  if (whole.head.empty()) return entry;
  entry.name = fmt::format("ec_enter_{}_{:08x}", identifier(entry.name),
                           static_cast<std::uint32_t>(detail::hash_of(entry.id())));
  entry.from_header = entry.c_linkage = entry.exported = false;
  return entry;
}

std::string bundle_callee(const bundle& whole) {
  const function& declared = whole.declared;
  return absolute_prefix(declared.namespaces) +
         (declared.is_member() ? entry_of(whole).name : declared.name + declared.arguments);
}

std::string arguments(const function& declared, bool pass_on) {
  std::vector<std::string> list;
  for (const parameter& each : declared.parameters) {
    const bool moves =
        pass_on && (each.passed == passing::rvalue || each.copied != copying::trivial);
    list.push_back(moves ? "::std::move(" + each.name + ")" : each.name);
  }
  return fmt::format("({})", fmt::join(list, ", "));
}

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
    std::string body = each.written_name() + declared.arguments;
    if (!declared.symbol.empty() && !declared.from_header) body = scope + "_instance";
    if (declared.is_c && !declared.from_header) body = fmt::format("{}::{}", c_namespace, body);
    body.insert(0, prefix);
    if (!each.copied.empty())
      body = out.shared_name("copy " + declared.usr, prefix + scope) + prefix +
             each.written_name() + declared.arguments;
    variant_layout& added = layout.variants.emplace_back(
        variant_layout{&each, short_name(each, ranked), scope, prefix + scope, body, body});
    if (added.has_run()) added.callee = added.full_scope + "::run";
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

void declare_variant(const variant& source, const function& bundle, const std::string& stand_in,
                     writer& out) {
  function declared = source.declared;
  if (declared.from_header || declared.is_member() || !source.target.empty()) return;
  if (!declared.symbol.empty()) declared.name = stand_in;
  declared.c_linkage = declared.c_linkage || declared.is_c;
  const std::string line =
      declaration(declared, bundle.is_template || bundle.is_member() ? source.declared : bundle) +
      (declared.symbol.empty() ? ";" : " asm(" + string_literal(declared.symbol) + ");");
  declared.is_c ? out.line("namespace {} {{ {} }}", c_namespace, line) : out.line("{}", line);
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
