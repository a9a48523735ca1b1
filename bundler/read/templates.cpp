#include "bundler/read/templates.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "bundler/read/members.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {

namespace {

std::vector<cursor> parameter_cursors(const cursor& declared) {
  if (!declared.is(CXCursor_FunctionTemplate) && !declared.is(CXCursor_ClassTemplate)) return {};
  std::vector<cursor> list = declared.children();
  std::erase_if(list, [](const cursor& child) {
    return !child.is(CXCursor_TemplateTypeParameter) &&
           !child.is(CXCursor_NonTypeTemplateParameter) &&
           !child.is(CXCursor_TemplateTemplateParameter);
  });
  return list;
}

/// Where its default argument begins, or the end.
std::size_t end_of_declarator(std::string_view printed) {
  std::size_t at = 0;
  while (at < printed.size() && printed[at] != '=')
    at = printed[at] == '<' || printed[at] == '(' ? end_of_group(printed, at) : at + 1;
  return at;
}

std::string value_of(CXCursor instance, unsigned index, const cursor& declared) {
  switch (clang_Cursor_getTemplateArgumentKind(instance, index)) {
    case CXTemplateArgumentKind_Type:
      return canonical_spelling(clang_Cursor_getTemplateArgumentType(instance, index));
    case CXTemplateArgumentKind_Integral: {
      const CXType type = declared.type();
      const long long value = clang_Cursor_getTemplateArgumentValue(instance, index);
      if (type.kind == CXType_Auto || is_dependent(type)) return std::to_string(value);
      return fmt::format("static_cast<{}>({})", canonical_spelling(type), value);
    }
    default: return "";
  }
}

}  // namespace

std::vector<template_parameter> template_parameters_of(const cursor& declared) {
  using enum template_parameter::form;
  std::vector<template_parameter> list;
  for (const cursor& each : parameter_cursors(declared)) {
    const std::string printed = each.printed_head();
    const std::size_t end = end_of_declarator(printed);
    template_parameter read{each.name(), std::string(detail::trim(printed.substr(0, end))),
                            each.is(CXCursor_TemplateTypeParameter)      ? type
                            : each.is(CXCursor_NonTypeTemplateParameter) ? value
                                                                         : other};
    read.is_pack = read.declaration.ends_with("..." + read.name);
    read.has_default = end < printed.size();
    if (read.name.empty()) {
      read.name = fmt::format("ec_parameter_{}_{}", classes_of(declared).size(), list.size());
      read.declaration += " " + read.name;
    }
    list.push_back(std::move(read));
  }
  return list;
}

bool is_constrained(const cursor& declared) {
  const auto has_concept = [](const template_parameter& each) {
    return each.is == template_parameter::form::type && !each.declaration.starts_with("class") &&
           !each.declaration.starts_with("typename") && !each.declaration.starts_with("auto");
  };
  return tokens_in(declared.printed_head()).contains("requires") ||
         std::ranges::any_of(template_parameters_of(declared), has_concept);
}

void read_values(const cursor& instance, function& into) {
  const auto read = [](const cursor& made, const cursor& from, auto next) {
    unsigned index = 0;
    for (const cursor& declared : parameter_cursors(from))
      (next++)->value = value_of(made.with_template_arguments(), index++, declared);
    return next;
  };
  read(instance, instance.pattern(), into.template_parameters.begin());
  const std::vector<cursor> patterns = classes_of(instance.pattern());
  auto next = into.member.template_parameters.begin();
  for (std::size_t i = 0; const cursor& owner : classes_of(instance))
    next = read(owner, patterns.at(i++), next);
}

std::string fit_probe(const std::string& name, const function& declared, const function& overload) {
  const membership& member = declared.member;
  if (member.has_object && overload.parameters.empty()) return "";
  std::vector<std::string> types;
  if (declared.takes_context) types.emplace_back("::ec::context&");
  for (const parameter& each : std::span(overload.parameters).subspan(member.has_object ? 1 : 0))
    types.push_back(each.type);
  const std::string scope =
      declared.is_member()
          ? (member.usr == overload.member.usr ? overload.member : member).type + "::"
          : absolute_prefix(declared.namespaces);
  // Where the values of EC_TUNE mean what they should.
  return fmt::format("{}auto ({}*{})({}){} -> {} = &{}{}{};\n{}",
                     open_namespaces(declared.namespaces), member.has_object ? scope : "", name,
                     fmt::join(types, ", "), member.qualifiers(), overload.result, scope,
                     declared.name, declared.arguments, close_namespaces(declared.namespaces));
}

std::string call_probe(const std::string& name, const function& declared,
                       const function& overload) {
  std::vector<std::string> arguments;
  for (const parameter& each : overload.parameters) {
    arguments.push_back(fmt::format("::std::declval<::ec::detail::observed<{}>>()", each.type));
  }
  return fmt::format("auto {} = sizeof({}{}{}({}));\n", name, absolute_prefix(declared.namespaces),
                     declared.name, declared.arguments, fmt::join(arguments, ", "));
}

std::optional<cursor> fitted(const cursor& probe, const cursor& generic) {
  if (clang_isInvalidDeclaration(probe) != 0) return std::nullopt;
  for (const cursor& node : probe.subtree()) {
    if (!node.is(CXCursor_DeclRefExpr)) continue;
    const cursor chosen = node.referenced();
    if ((chosen.is(CXCursor_FunctionDecl) || chosen.is(CXCursor_CXXMethod)) &&
        chosen.pattern().usr() == generic.usr()) {
      return chosen;
    }
  }
  return std::nullopt;
}

}  // namespace ec::bundler
