#include "bundler/read/descriptions.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text.hpp"

namespace ec::bundler {
namespace {

/// The nodes that run with the function itself, down to the lambdas that it keeps for later.
void outside_bodies(const cursor& node, std::vector<cursor>& into) {
  into.push_back(node);
  // The initialiser of a capture is whole only below the variable that it makes.
  const bool is_new_capture =
      node.is(CXCursor_VariableRef) && node.begin() == node.referenced().begin();
  const std::vector<cursor> children = (is_new_capture ? node.referenced() : node).children();
  for (const cursor& child : children) {
    if (node.is(CXCursor_LambdaExpr) && child.is(CXCursor_CompoundStmt)) continue;
    const bool is_called =
        node.is(CXCursor_CallExpr) && node.name() == "operator()" && &child == children.data();
    if (is_called && child.stripped().is(CXCursor_LambdaExpr)) continue;
    outside_bodies(child, into);
  }
}

/// Whether `use` names something that is gone when `owner` returns.
bool names_local_of(const cursor& use, const cursor& owner) {
  const cursor variable = use.referenced();
  if (!use.is(CXCursor_DeclRefExpr) || variable.parent().usr() != owner.usr()) return false;
  if (variable.is(CXCursor_ParmDecl)) return variable.type().kind != CXType_LValueReference;
  return variable.is(CXCursor_VarDecl) && clang_Cursor_hasVarDeclGlobalStorage(variable) != 1;
}

bool is_owner(const std::string& type) {
  return type == "std::vector" || type == "std::array" || type == "ec::buffer" ||
         type.ends_with("map");
}

/// The local container that a call makes a source or a destination of, if there is one.
std::optional<cursor> borrowed_by(const cursor& call, const cursor& owner) {
  const std::string callee = call.referenced().qualified_name();
  constexpr std::array borrowers{"ec::mr::from",
                                 "ec::mr::table",
                                 "ec::mr::zip",
                                 "ec::mr::matrix",
                                 "ec::mr::store",
                                 "ec::mr::reduce_by_key",
                                 "ec::detail::mapreduce::operator|",
                                 "ec::gen::specialization::call"};
  if (std::ranges::count(borrowers, callee) == 0) return std::nullopt;
  for (const cursor& argument : call.arguments()) {
    const cursor given = argument.stripped();
    const bool owns =
        given.referenced().type().kind == CXType_ConstantArray ||
        (given.referenced().type().kind == CXType_Record && is_owner(given.class_name()));
    if (owns && names_local_of(given, owner) && given.referenced().is(CXCursor_VarDecl))
      return given;
  }
  return std::nullopt;
}

/// libclang does not say how a variable is captured, so this reads the list.
bool captures_by_reference(std::string_view lambda, const std::string& name) {
  if (!lambda.starts_with('[')) return false;
  std::string list(lambda.substr(1, lambda.find(']') - 1));
  std::erase_if(list, [](unsigned char c) { return std::isspace(c) != 0; });
  const auto captures = detail::split(list, ",");
  const auto has = [&](const std::string& item) { return std::ranges::count(captures, item) != 0; };
  return has("&" + name) || (has("&") && !has(name));
}

}  // namespace

void check_lifetimes(unit& parsed, const marked_function& marked, const variant& description,
                     diagnostics& found) {
  const function& declared = description.declared;
  for (const parameter& each : declared.parameters) {
    const bool owns = each.copied != copying::trivial || each.type.starts_with("std::array<");
    if (each.passed == passing::lvalue || (each.passed == passing::value && !owns)) continue;
    found.error(declared.where,
                fmt::format("{} '{}' refers to its data after it has returned, so it cannot "
                            "own '{}'; take a span, or a const reference",
                            description.noun(), declared.name, each.name));
  }
  const cursor defined = clang_getCursorDefinition(marked.declarations.back());
  std::vector<cursor> nodes;
  outside_bodies(defined, nodes);
  for (const cursor& node : nodes) {
    if (const auto local = node.is(CXCursor_CallExpr) ? borrowed_by(node, defined) : std::nullopt) {
      found.error(parsed.locate(local->location()).where,
                  fmt::format("the {} runs after '{}' has returned, when '{}' is gone; capture "
                              "it by value, and use it within a body",
                              description.is_generator ? "kernel" : "description", declared.name,
                              local->name()));
    }
    if (!node.is(CXCursor_LambdaExpr)) continue;
    const position at = parsed.locate(node.location());
    const std::vector<cursor> uses = node.subtree();
    const auto dangling = std::ranges::find_if(uses, [&](const cursor& use) {
      return names_local_of(use, defined) &&
             captures_by_reference(parsed.contents(at.file).substr(at.offset), use.name());
    });
    if (dangling == uses.end()) continue;
    found.error(
        at.where,
        fmt::format(
            "this body runs after '{}' has returned, when '{}' is gone; capture it by value",
            declared.name, dangling->name()));
  }
}

bool is_dsl_header(std::string_view file) {
  return file.find("/ec/detail/graph/") != std::string_view::npos ||
         file.find("/ec/detail/mapreduce/") != std::string_view::npos ||
         file.find("/ec/detail/specialize/") != std::string_view::npos ||
         file.ends_with("/ec/mapreduce.hpp") || file.ends_with("/ec/specialize.hpp") ||
         file.ends_with("/ec/staged.hpp") || file.find("/ec/mapreduce/") != std::string_view::npos;
}

std::string abridged(std::string complaint) {
  if (complaint.starts_with("static assertion failed")) {
    const auto requirement_end = complaint.rfind("': ");
    return complaint.substr(requirement_end != std::string::npos ? requirement_end + 3
                                                                 : complaint.find(": ") + 2);
  }
  for (const std::string_view noise :
       {"ec::detail::mapreduce::", "ec::detail::graph::", ", symbols"}) {
    for (auto at = complaint.find(noise); at != std::string::npos; at = complaint.find(noise, at)) {
      complaint.erase(at, noise.size());
    }
  }
  constexpr std::size_t longest = 200;
  if (complaint.size() > longest) complaint = complaint.substr(0, longest) + "...";
  return complaint;
}

std::string target_triple(unit& parsed) {
  const std::unique_ptr<CXTargetInfoImpl, void (*)(CXTargetInfo)> target(
      clang_getTranslationUnitTargetInfo(parsed.raw()), clang_TargetInfo_dispose);
  return take(clang_TargetInfo_getTriple(target.get()));
}

}  // namespace ec::bundler
