#include "bundler/emit/planning.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/hash.hpp"
#include "bundler/emit/helpers.hpp"
#include "bundler/emit/parts.hpp"
#include "bundler/emit/sources.hpp"
#include "bundler/emit/tables.hpp"

namespace ec::bundler {
namespace {

std::string helper_record(const helper& each, const bundle_layout& layout, writer& out) {
  const function& declared = each.declared;
  const std::string identity =
      fmt::format("{}, {}.where", string_literal(declared.name), source_of(declared, layout));
  if (!each.obstacle.empty()) {
    return fmt::format("{{{}, {}, {{}}, nullptr}}", identity, string_literal(each.obstacle));
  }
  const std::string callee = helper_callee(each, layout);
  const std::string caller = out.fresh_name("caller");
  out.line("constexpr auto {} = EC_DETAIL_CALLER({}, {});", caller,
           each.is_weak ? "&" + callee + " != nullptr" : "true", callee);
  return fmt::format("trials::{}<decltype({})>({})",
                     each.serves == purpose::adapter ? "adapter" : "check", caller, identity);
}

std::string write_helpers(const std::string& name, const std::vector<helper>& helpers,
                          const bundle_layout& layout, writer& out) {
  if (helpers.empty()) return "{}";
  // An adapter may take its metric as any kind of number.
  out.line("#pragma GCC diagnostic push");
  for (const char* warning : {"conversion", "sign-conversion", "double-promotion"}) {
    out.line("#pragma GCC diagnostic ignored \"-W{}\"", warning);
  }
  std::vector<std::string> records;
  for (const helper& each : helpers) records.push_back(helper_record(each, layout, out));
  out.line("#pragma GCC diagnostic pop");
  out.line("constexpr ::ec::detail::{}_record {}[] = {{\n    {}}};",
           helpers.front().serves == purpose::adapter ? "adapter" : "check", name,
           fmt::join(records, ",\n    "));
  return absolute_prefix(layout.source->declared.namespaces) + layout.scope + "::" + name;
}

std::string measure_record(const std::optional<measure>& given, const bundle_layout& layout) {
  if (!given) return "{}";
  return fmt::format("{{{}, calls::measure<{}>}}", string_literal(given->expression.text),
                     layout.measure_function(*given));
}

void collect_constants(const formula& part, std::set<std::uint64_t>& into) {
  constexpr std::uint64_t largest = std::uint64_t{1} << 48;
  if (part.op == operation::constant && part.integer > 1 && part.integer <= largest) {
    into.insert(part.integer);
  }
  for (const formula& operand : part.operands) collect_constants(operand, into);
}

std::string write_landmarks(const std::string& name, const variant& of, const bundle_layout& layout,
                            writer& out) {
  std::set<std::uint64_t> constants;
  for (const clause& part : of.clauses) {
    if (part.kind == clause_class::input) collect_constants(part.as_formula, constants);
  }
  if (constants.empty()) return "{}";
  return write_shared(fmt::format("::std::uint64_t @[] = {{{}}}", fmt::join(constants, ", ")), name,
                      layout, out);
}

std::string write_in_place(const bundle_layout& layout, writer& out) {
  const bundle& of = *layout.source;
  if (of.in_place.empty()) return "{}";
  std::vector<std::string> pairs;
  for (const auto& [output, input] : of.in_place)
    pairs.push_back(fmt::format("{{{}, {}}}", output, input));
  return write_shared(
      fmt::format("::ec::detail::in_place_record @[] = {{{}}}", fmt::join(pairs, ", ")), "in_place",
      layout, out);
}

}  // namespace

std::vector<const helper*> helpers_of(const bundle& of) {
  std::vector<const helper*> all;
  if (!of.is_plannable()) return all;
  const auto add = [&](const std::vector<helper>& some) {
    for (const helper& each : some) all.push_back(&each);
  };
  add(of.adapters);
  add(of.checks);
  for (const variant& each : of.variants) add(each.adapters);
  return all;
}

void add_planning_includes(const bundle& of, std::set<include>& into) {
  if (of.is_plain()) into.insert("<ec/detail/plain_signature.hpp>");
  for (const helper* each : helpers_of(of)) {
    into.insert("<ec/detail/trials.hpp>");
    into.insert(each->includes.begin(), each->includes.end());
  }
  for (const measure* each : of.measures()) {
    into.insert(each->around.includes.begin(), each->around.includes.end());
  }
}

void write_planning_functions(const bundle_layout& layout, writer& out) {
  for (const std::string& type : layout.source->unbindable) {
    // By a macro, since a unity build may join two generated files.
    if (helpers_of(*layout.source).empty()) break;
    out.line(
        "#ifndef EC_DETAIL_UNBINDABLE_{0:x}\n#define EC_DETAIL_UNBINDABLE_{0:x}\n"
        "template <> inline constexpr bool ec::detail::has_unbindable_fields<{1}> = true;\n#endif",
        detail::hash_of(type), type_specifier(type));
  }
  for (const helper* each : helpers_of(*layout.source)) declare_helper(*each, layout, out);
  for (const measure* each : layout.source->measures()) {
    if (!layout.measure_scopes.contains(each)) continue;
    out.raw(open_namespaces(each->owner.namespaces));
    out.line("namespace {{ namespace {} {{", layout.measure_scopes.at(each));
    write_part(*layout.source, measure_part(*layout.source, *each), "value", out);
    out.line("}} }}");
    out.raw(close_namespaces(each->owner.namespaces));
  }
}

std::string write_variant_planning(const bundle_layout& layout, std::size_t index, writer& out) {
  const bundle& source = *layout.source;
  if (!source.is_verifiable()) return "nullptr";
  if (index == 0 && !helpers_of(source).empty()) {
    out.line("using trials [[maybe_unused]] = ::ec::detail::trials<signature>;");
  }
  const variant& each = source.variants[index];
  const std::string adapters =
      write_helpers(fmt::format("adapters_{}", index), each.adapters, layout, out);
  const std::string landmarks =
      write_landmarks(fmt::format("landmarks_{}", index), each, layout, out);
  const std::string record = fmt::format("::ec::detail::variant_planning @{{{}, {}, {}}}",
                                         measure_record(each.metric, layout), adapters, landmarks);
  return "&" + write_shared(record, fmt::format("planning_{}", index), layout, out);
}

std::string write_planning_record(const bundle_layout& layout, writer& out) {
  const bundle& source = *layout.source;
  if (!source.is_verifiable()) return "nullptr";
  std::vector<std::string> names;
  for (const parameter& each : source.declared.parameters) names.push_back(as_written(each.name));
  const std::string parameters = write_strings("parameters", names, layout, out);
  const std::string adapters = write_helpers("adapters", source.adapters, layout, out);
  const std::string checks = write_helpers("checks", source.checks, layout, out);
  const detail::tolerance allowed = source.tolerance.value_or(detail::tolerance{});
  const std::string plain =
      source.is_plain()
          ? fmt::format("&::ec::detail::plainly<signature, {}>::value", source.length_parameter())
          : "nullptr";
  const std::string in_place = write_in_place(layout, out);
  const std::string record = fmt::format(
      "::ec::detail::planning_record @{{\n"
      "    .metric = {},\n    .key = {},\n"
      "    .parameters = {}, .adapters = {}, .checks = {},\n"
      "    .plain = {}, .in_place = {}, .allowed = {{{:#}, {:#}}},\n"
      "    .baseline = \"{}\", .reference = {}, .is_reference_marked = {},\n"
      "    .axes = {:#x}U, .inputs = {:#x}U,\n"
      "    .load = {}}}",
      measure_record(source.metric, layout), measure_record(source.key, layout), parameters,
      adapters, checks, plain, in_place, allowed.relative, allowed.absolute,
      fmt::join(source.baseline, ","), source.reference(),
      std::ranges::any_of(source.variants, &variant::is_reference), source.axes, source.inputs,
      source.is_plannable() ? "::ec::detail::load_plan" : "nullptr");
  return "&" + write_shared(record, "planning", layout, out);
}

}  // namespace ec::bundler
