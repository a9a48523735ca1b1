#include "bundler/emit/helpers.hpp"

namespace ec::bundler {
namespace {

/// The namespace of its mirror. Symbols are unique, so two generated files can be joined.
std::string mirror_of(const helper& each, const bundle_layout& layout) {
  return fmt::format("{}_for_{}", layout.scope, each.symbol);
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
  return absolute_prefix(each.declared.namespaces) + each.declared.name;
}

}  // namespace ec::bundler
