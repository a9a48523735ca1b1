#include "bundler/read/descriptions.hpp"

#include <fmt/core.h>

#include "dispatch/text.hpp"

namespace ec::bundler {
namespace {

void outermost_lambdas(const cursor& node, std::vector<cursor>& into) {
  if (node.is(CXCursor_LambdaExpr)) return into.push_back(node);
  for (const cursor& child : node.children()) outermost_lambdas(child, into);
}

bool is_local_object_of(const cursor& variable, const cursor& owner) {
  const CXTypeKind type = variable.type().kind;
  return (variable.is(CXCursor_ParmDecl) || variable.is(CXCursor_VarDecl)) &&
         variable.parent().usr() == owner.usr() &&
         clang_Cursor_hasVarDeclGlobalStorage(variable) != 1 && type != CXType_LValueReference &&
         type != CXType_RValueReference;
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

void check_lifetimes(unit& parsed, const marked_function& marked, const function& declared,
                     diagnostics& found) {
  for (const parameter& each : declared.parameters) {
    const bool owns = each.copied != copying::trivial || each.type.starts_with("std::array<");
    if (each.passed == passing::lvalue || (each.passed == passing::value && !owns)) continue;
    found.error(
        declared.where,
        fmt::format("description '{}' refers to its data after it has returned, so it cannot "
                    "own '{}'; take a span, or a const reference",
                    declared.name, each.name));
  }
  const cursor defined = clang_getCursorDefinition(marked.declarations.back());
  std::vector<cursor> lambdas;
  outermost_lambdas(defined, lambdas);
  for (const cursor& lambda : lambdas) {
    const position at = parsed.locate(lambda.location());
    for (const cursor& use : lambda.subtree()) {
      if (!use.is(CXCursor_DeclRefExpr) || !is_local_object_of(use.referenced(), defined) ||
          !captures_by_reference(parsed.contents(at.file).substr(at.offset), use.name())) {
        continue;
      }
      found.error(at.where,
                  fmt::format("this body runs after '{}' has returned, when '{}' is gone; "
                              "capture it by value",
                              declared.name, use.name()));
      break;
    }
  }
}

bool is_dsl_header(std::string_view file) {
  return file.find("/ec/detail/dsl/") != std::string_view::npos ||
         file.ends_with("/ec/mapreduce.hpp") ||
         file.find("/ec/mapreduce/") != std::string_view::npos;
}

std::string abridged(std::string complaint) {
  if (complaint.starts_with("static assertion failed")) {
    const auto requirement_end = complaint.rfind("': ");
    return complaint.substr(requirement_end != std::string::npos ? requirement_end + 3
                                                                 : complaint.find(": ") + 2);
  }
  for (const std::string_view noise : {"ec::detail::dsl::", ", symbols"}) {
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
