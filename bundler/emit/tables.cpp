#include "bundler/emit/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bundler/emit/helpers.hpp"
#include "bundler/emit/parts.hpp"
#include "bundler/emit/planning.hpp"
#include "bundler/emit/sources.hpp"

namespace ec::bundler {
namespace {

std::string_view class_name(clause_class kind) {
  if (kind == clause_class::input) return "input";
  return kind == clause_class::resource ? "resource" : "configuration";
}

std::string write_clauses(const bundle_layout& layout, std::size_t index, writer& out) {
  const variant_layout& each = layout.variants[index];
  const place& home = each.source->declared.where;
  std::string records;
  for (std::size_t i = 0; i < each.source->clauses.size(); ++i) {
    const clause& part = each.source->clauses[i];
    records += fmt::format(
        "    {{{}, {}, ::ec::detail::clause_class::{},\n     {}<{}>}},\n",
        string_literal(part.text),
        part.where.file == home.file ? static_cast<int>(part.where.line - home.line) : 0,
        class_name(part.kind),
        part.kind == clause_class::configuration ? "::ec::detail::test_once" : "calls::test",
        each.clause_functions[i]);
  }
  if (records.empty()) return "{}";
  return write_shared(fmt::format("::ec::detail::clause_record @[] = {{\n{}}}", records),
                      fmt::format("clauses_{}", index), layout, out);
}

std::string write_traits(const variant& of, std::size_t index, const bundle_layout& layout,
                         writer& out) {
  std::string list;
  for (const std::string& each : of.traits) list += string_literal(each) + ", ";
  if (list.empty()) return "nullptr";
  return write_shared(fmt::format("const char* @[] = {{{}nullptr}}", list),
                      fmt::format("traits_{}", index), layout, out);
}

std::string rare_flags(const variant& each) {
  return fmt::format("{}{}{}", each.on_device ? ".on_device = true, " : "",
                     each.on_device && !each.is_description ? ".prepares = true, " : "",
                     each.combination != 0 ? ".is_tuned = true, " : "");
}

/// Whether `resolve` can lead past the bundle to it.
bool can_be_resolved(const variant_layout& each) {
  const auto is_fixed = [](const clause& part) {
    return part.kind == clause_class::input || is_of_cpu_alone(part.as_formula);
  };
  return each.is_direct() && each.source->settings.empty() &&
         std::ranges::all_of(each.source->clauses, is_fixed);
}

/// The variants, the bundle, and then a guard for each variant that needs one. Returns each
/// variant's `resolved`.
std::vector<std::size_t> write_functions(const bundle_layout& layout, writer& out) {
  const bundle& source = *layout.source;
  // An extension must load even where its bundle is missing or has changed, so as to say so.
  const bool has_callee = !source.is_extension;
  std::vector<std::string> all;
  for (const variant_layout& each : layout.variants)
    all.push_back(each.is_adapted() ? "nullptr" : each.callee);
  all.push_back(has_callee ? bundle_callee(source) : "nullptr");
  std::vector<std::size_t> resolved;
  for (const variant_layout& each : layout.variants) {
    std::string inputs;
    for (std::size_t i = 0; i < each.source->clauses.size(); ++i) {
      if (each.source->clauses[i].kind == clause_class::input)
        inputs += ", " + each.clause_functions[i];
    }
    const std::size_t distance = inputs.empty() ? 0 : all.size() - resolved.size();
    const bool can = can_be_resolved(each) && distance < UINT8_MAX && (has_callee || distance == 0);
    resolved.push_back(can ? distance + 1 : 0);
    if (can && distance != 0)
      all.push_back(
          fmt::format("calls::guarded<{}, {}{}>", each.callee, bundle_callee(source), inputs));
  }
  out.line("[[maybe_unused]] constexpr signature* functions[] = {{\n    {},\n}};",
           fmt::join(all, ",\n    "));
  return resolved;
}

std::string write_strategy(const bundle_layout& layout, writer& out) {
  const std::optional<helper>& strategy = layout.source->strategy;
  if (!strategy) return "{}";
  const function& declared = layout.source->declared;
  std::vector<std::string> names;
  for (const parameter& each : declared.parameters) names.push_back(each.name);
  out.line_from(strategy->declared.where,
                fmt::format("inline ::std::string_view strategy({}) {{ return {}({}); }}",
                            observed_parameters(declared), helper_callee(*strategy, layout),
                            fmt::join(names, ", ")));
  return fmt::format("{{{}, calls::choose<strategy>}}", string_literal(strategy->declared.name));
}

/// A type that the bundle's own header only declares may be complete beside a variant.
std::string write_layouts(const bundle& of, writer& out) {
  auto all = of.declared.layouts;
  for (const variant& each : of.variants)
    all.insert(each.declared.layouts.begin(), each.declared.layouts.end());
  if (all.empty()) return "{}";
  out.line("constexpr ::ec::detail::type_layout layouts[] = {{");
  for (const auto& [name, hash] : all) out.line("    {{{}, {:#x}U}},", string_literal(name), hash);
  out.line("}};");
  return "layouts";
}

}  // namespace

std::string write_shared(std::string definition, const std::string& name,
                         const bundle_layout& layout, writer& out) {
  // `calls` and `signature` mean the same wherever the signature is the same.
  const bool is_typed = definition.find("calls::") != std::string::npos ||
                        definition.find("signature") != std::string::npos;
  const std::string own = absolute_prefix(layout.source->declared.namespaces) + layout.scope + "::";
  const std::string& first = out.shared_name(
      (is_typed ? layout.source->declared.signature() : "") + definition, own + name);
  if (first == own + name)
    out.line("constexpr {};", definition.replace(definition.find('@'), 1, name));
  return first;
}

std::string write_strings(const std::string& name, const std::vector<std::string>& strings,
                          const bundle_layout& layout, writer& out) {
  if (strings.empty()) return "{}";
  std::vector<std::string> literals;
  for (const std::string& each : strings) literals.push_back(string_literal(each));
  return write_shared(fmt::format("const char* @[] = {{{}}}", fmt::join(literals, ", ")), name,
                      layout, out);
}

void write_tables(const bundle_layout& layout, writer& out) {
  const bundle& source = *layout.source;
  const function& declared = source.declared;
  out.line("using signature = {};\nusing calls = ::ec::detail::calls<signature>;",
           function_type(declared));

  write_sources(layout, out);
  const std::vector<std::size_t> resolved = write_functions(layout, out);
  if (declared.is_member() && !source.is_extension)
    write_part(source, identity_part(source), "identity", out);
  const variant* indispensable =
      !source.is_extension && source.must_not_fail() ? source.last_resort() : nullptr;

  std::vector<std::string> records;
  std::set<std::string> settings;
  std::set<std::string> resources;
  for (std::size_t i = 0; i < layout.variants.size(); ++i) {
    const variant_layout& each = layout.variants[i];
    const variant& read = *each.source;
    if (each.is_adapted()) out.line("constexpr calls::thunk thunk_{} = {};", i, each.thunk());
    const std::string clauses = write_clauses(layout, i, out);
    const std::string traits = write_traits(read, i, layout, out);
    const std::string planning = write_variant_planning(layout, i, out);
    records.push_back(fmt::format(
        "    {{.name = {}, .qualified_name = {}, .source = {},\n"
        "     .clauses = {}, .may_decline = {}, .indispensable = {}, .is_adapted = {},\n"
        "     {}.resolved = {}, .rank = {}, .traits = {}, .function = &{}, .planning = {}}},\n",
        string_literal(each.name), string_literal(read.declared.qualified_name()),
        source_of(read.declared, layout), clauses, read.may_decline, &read == indispensable,
        each.is_adapted(), rare_flags(read), resolved[i], read.rank, traits,
        each.is_adapted() ? fmt::format("thunk_{}", i) : fmt::format("functions[{}]", i),
        planning));
    settings.insert(read.settings.begin(), read.settings.end());
    resources.insert(read.resources.begin(), read.resources.end());
  }
  if (!records.empty())
    out.line("constexpr ::ec::detail::variant_record variants[] = {{\n{}}};",
             fmt::join(records, ""));
  const std::string settings_span =
      write_strings("settings", {settings.begin(), settings.end()}, layout, out);
  const std::string resources_span =
      write_strings("resources", {resources.begin(), resources.end()}, layout, out);
  const std::string shared = fmt::format(
      ".variants = {}, .settings = {}, .resources = {}, .strategy = {},\n    .layouts = {}",
      records.empty() ? "{}" : "variants", settings_span, resources_span,
      write_strategy(layout, out), write_layouts(source, out));
  if (source.is_extension) {
    out.line(
        "constexpr ::ec::detail::extension_record record{{\n"
        "    .abi = {}, .name = {}, .signature = {},\n    .where = {},\n    {}}};",
        detail::abi_version, string_literal(declared.qualified_name()),
        string_literal(declared.signature()), out.location(declared.where), shared);
    return;
  }
  const std::string planning = write_planning_record(layout, out);
  out.line(
      "void publish(::std::uint64_t open, const ::ec::detail::route_set* planned);\n"
      "constinit ::ec::detail::bundle_record record{{\n"
      "    .abi = {}, .catches = EC_DETAIL_CATCHES, .learns = {}, .name = {}, .id = {},\n    "
      ".signature = {}, "
      ".interface_of = {},\n"
      "    .where = {}.where, .metric = {}, .entry = &functions[{}], .identity = {},\n"
      "    {},\n    .planning = {}, .publish = publish}};",
      detail::abi_version, source.learns, string_literal(declared.qualified_name()),
      string_literal(declared.id()), string_literal(declared.signature()),
      string_literal(source.interface_of), source_of(declared, layout),
      string_literal(source.metric ? source.metric->expression.text : ""), layout.variants.size(),
      declared.is_member() ? "identity" : "nullptr", shared, planning);
}

}  // namespace ec::bundler
