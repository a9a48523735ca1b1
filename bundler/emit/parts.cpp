#include "bundler/emit/parts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ec::bundler {
namespace {

std::size_t position_of(const variant& each, const bundle& of) {
  return static_cast<std::size_t>(&each - of.variants.data());
}

bool goes_inside(const part& each, const bundle& of) {
  return of.declared.is_member() && !of.is_extension &&
         each.owner->member.usr == of.declared.member.usr;
}

std::string code_of(const part& each, const std::string& name) {
  return fmt::format("{} {}({}) {{ {}{}{} }}", type_specifier(each.result), name, each.parameters,
                     fmt::join(each.declarations, " "), each.declarations.empty() ? "" : " ",
                     each.statement);
}

/// Within a template, the class must be named as that, and its parameters cannot be declared again.
std::string definition_inside(part each, const bundle& of) {
  const membership& member = each.owner->member;
  if (member.has_object && !each.parameters.empty()) {
    const std::string outside = member.object_type(member.type);
    const std::string bare = outside.substr(0, outside.find_last_not_of("& ") + 1);
    const std::size_t at = each.parameters.find(bare);
    each.parameters.replace(at + bare.size() - member.type.size(), member.type.size(), class_name);
  }
  renaming hidden;
  for (const template_parameter& one : of.declared.all_template_parameters())
    hidden[one.name] = "ec_given_" + one.name;
  for (std::string& line : each.declarations) line = renamed(line, hidden);
  each.statement = renamed(each.statement, hidden);
  return fmt::format("    [[maybe_unused]] {}static {}", each.attribute, code_of(each, each.key));
}

}  // namespace

part clause_part(const bundle& of, const variant& each, std::size_t index) {
  const clause& tested = each.clauses[index];
  const bool leases = tested.kind == clause_class::resource;
  const bool once = tested.kind == clause_class::configuration;
  return {fmt::format("clause_{}_{}", position_of(each, of), index),
          tested.where,
          &each.declared,
          !leases                     ? "bool"
          : each.declared.is_member() ? tested.type
                                      : "auto",
          once ? "" : observed_parameters(each.declared),
          once ? "()" : arguments(each.declared, false),
          each.around.declarations,
          leases || tested.is_bool ? fmt::format("return {};", tested.code)
                                   : fmt::format("return static_cast<bool>({});", tested.code)};
}

part measure_part(const bundle& of, const measure& given) {
  const std::vector<const measure*> all = of.measures();
  return {fmt::format("measure_{}", std::ranges::find(all, &given) - all.begin()),
          given.expression.where,
          &given.owner,
          given.owner.is_member() ? given.expression.type : "auto",
          observed_parameters(given.owner),
          arguments(given.owner, false),
          given.around.declarations,
          fmt::format("return {};", given.expression.code)};
}

part identity_part(const bundle& of) {
  const function& declared = of.declared;
  std::vector<std::string> types;
  for (const parameter& each : declared.declared_parameters()) types.push_back(each.type);
  return {"identity",
          declared.where,
          &declared,
          "const void*",
          "",
          "()",
          {},
          fmt::format("return ::ec::detail::identity_of<static_cast<{0} "
                      "({1}*)({2}){3}{4}>(&{5}::{6}{7}{8})>();",
                      type_specifier(declared.result),
                      declared.member.has_object ? fmt::format("{}::", class_name) : "",
                      fmt::join(types, ", "), declared.member.qualifiers(),
                      declared.is_noexcept ? " noexcept" : "", class_name,
                      declared.arguments.empty() ? "" : "template ", declared.name,
                      declared.arguments)};
}

std::string member_call(const variant& each, const std::string& template_arguments,
                        const std::string& arguments) {
  const std::string receiver = each.declared.member.has_object
                                   ? fmt::format("static_cast<decltype({0})>({0}).", object_name)
                                   : fmt::format("{}::", class_name);
  return fmt::format("{}{}{}{}({})", receiver, template_arguments.empty() ? "" : "template ",
                     each.written_name(), template_arguments, arguments);
}

std::string clone_attribute(const variant& each) {
  return each.target.empty() ? ""
                             : fmt::format("[[gnu::target(\"{}\"), gnu::flatten]] ", each.target);
}

part run_part(const bundle& of, const variant& each, const std::string& body) {
  const function& declared = each.declared;
  std::vector<std::string> parameters;
  std::vector<std::string> all;
  std::vector<std::string> without_object;
  if (declared.takes_context) {
    parameters.emplace_back("::ec::context& ec_context");
    all = without_object = {"ec_context"};
  }
  for (const parameter& one : declared.parameters) {
    parameters.push_back(type_specifier(one.type) + " " + one.name);
    const bool moves = one.passed == passing::rvalue ||
                       (one.passed == passing::value && one.copied != copying::trivial);
    all.push_back(moves ? "::std::move(" + one.name + ")" : one.name);
    if (one.name != object_name) without_object.push_back(all.back());
  }
  const std::string passed = fmt::format("{}", fmt::join(without_object, ", "));
  return {fmt::format("run_{}", position_of(each, of)),
          declared.where,
          &declared,
          declared.result,
          fmt::format("{}", fmt::join(parameters, ", ")),
          fmt::format("({})", fmt::join(all, ", ")),
          each.is_description ? each.around.declarations : std::vector<std::string>(),
          each.is_description ? each.body
          : declared.is_member()
              ? fmt::format("return {};", member_call(each, declared.arguments, passed))
              : fmt::format("return {}({});", body, passed),
          clone_attribute(each)};
}

std::string hatch_tag(const bundle& of) { return entry_of(of).name + "_hatch"; }

void write_part(const bundle& of, const part& each, const std::string& name, writer& out) {
  if (!goes_inside(each, of)) {
    part outside = each;
    if (each.owner->is_member()) {
      outside.declarations.push_back(
          fmt::format("using {} [[maybe_unused]] = {};", class_name, each.owner->member.type));
    }
    return out.line_from(each.where, each.attribute + "inline " + code_of(outside, name));
  }
  // A template is instantiated at the end of the file, by when the hatch is open.
  const std::string result = type_specifier(each.result);
  out.line(
      "template <class Hatch> {} {}_inside({}) {{ return decltype(ec_inside(Hatch()))::{}{}; }}",
      result, name, each.parameters, each.key, each.arguments);
  out.line("inline {0} {1}({2}) {{ return {1}_inside<::ec::detail::hatch<{3}{4}>>{5}; }}", result,
           name, each.parameters, absolute_prefix(of.declared.namespaces), hatch_tag(of),
           each.arguments);
}

void write_inside(const bundle& of, writer& out) {
  std::vector<part> all{identity_part(of)};
  for (const measure* each : of.measures()) all.push_back(measure_part(of, *each));
  for (const variant& each : of.variants) {
    if (!each.declared.is_member()) continue;
    all.push_back(run_part(of, each, ""));
    for (std::size_t i = 0; i < each.clauses.size(); ++i) {
      if (each.clauses[i].as_formula.op != operation::cpu) all.push_back(clause_part(of, each, i));
    }
  }
  out.line("  struct ec_parts {{");
  for (const part& each : all) {
    if (goes_inside(each, of)) out.line_from(each.where, definition_inside(each, of));
  }
  out.line("  }};\n  (void)::ec::detail::open_hatch<{}, ec_parts>();", hatch_tag(of));
}

}  // namespace ec::bundler
