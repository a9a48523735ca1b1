#include "bundler/emit/helpers.hpp"

#include <fmt/ranges.h>

namespace ec::bundler {
namespace {

/// The namespace of its mirror. Symbols are unique, so two generated files can be joined.
std::string mirror_of(const helper& each, const bundle_layout& layout) {
  return fmt::format("{}_for_{}", layout.scope, each.symbol);
}

/// Those of an instance, by name or else in order. Otherwise, the bundle's element type.
std::string template_arguments(const helper& each, const function& of) {
  const auto wanted = std::span(each.declared.template_parameters).first(each.undeduced);
  if (wanted.empty()) return "";
  if (!of.is_instance) {
    const bool takes_type =
        wanted[0].is == template_parameter::form::type && each.serves != purpose::strategy;
    return takes_type ? "<trials::element>" : "";
  }
  std::vector<template_parameter> left = of.all_template_parameters();
  std::vector<std::string> values;
  for (const template_parameter& own : wanted) {
    auto given = std::ranges::find(left, own.name, &template_parameter::name);
    if (given == left.end()) given = std::ranges::find(left, own.is, &template_parameter::is);
    if (given == left.end()) break;
    values.push_back(given->value);
    left.erase(given);
  }
  return fmt::format("<{}>", fmt::join(values, ", "));
}

}  // namespace

void declare_helper(const helper& each, const bundle_layout& layout, writer& out) {
  const function& declared = each.declared;
  if (declared.from_header || !each.obstacle.empty()) return;
  out.raw(open_namespaces(declared.namespaces));
  if (each.symbol.empty()) out.line("{};", declaration(declared, declared));
  out.raw(close_namespaces(declared.namespaces));
  if (each.symbol.empty()) return;
  out.line("namespace {} {{\n{}{}{} __asm__({});\n}}", mirror_of(each, layout), each.mirrored,
           each.is_weak ? "[[gnu::weak]] " : "", function_type(declared, " function"),
           string_literal(each.symbol));
}

std::string helper_callee(const helper& each, const bundle_layout& layout) {
  if (!each.symbol.empty()) return fmt::format("::{}::function", mirror_of(each, layout));
  return absolute_prefix(each.declared.namespaces) + each.declared.name +
         template_arguments(each, layout.source->declared);
}

}  // namespace ec::bundler
