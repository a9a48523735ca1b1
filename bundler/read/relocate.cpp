#include "bundler/read/relocate.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "bundler/files.hpp"

namespace ec::bundler {
namespace {

std::string real_literal(double value) {
  if (std::isnan(value)) return "__builtin_nan(\"\")";
  if (std::isinf(value)) return value > 0 ? "__builtin_inf()" : "-__builtin_inf()";
  return fmt::format("{:#}", value);  // The shortest digits that read back exactly.
}

/// A literal of exactly this type.
std::string literal(CXType type, const constant_value& value, bool is_c) {
  const std::string name = canonical_spelling(clang_getUnqualifiedType(type));
  std::string digits;
  if (const auto* real = std::get_if<double>(&value)) {
    digits = real_literal(*real);
  } else {
    const std::uint64_t bits = std::get<std::uint64_t>(value);
    const auto signed_bits = static_cast<std::int64_t>(bits);
    if (type.kind == CXType_Bool && !is_c) return bits != 0 ? "true" : "false";
    if (type.kind == CXType_Int && signed_bits >= 0) return std::to_string(bits);
    if (type.kind == CXType_ULong) return fmt::format("{}UL", bits);
    digits = signed_bits == INT32_MIN || signed_bits == INT64_MIN ? fmt::format("{}ULL", bits)
                                                                  : std::to_string(signed_bits);
  }
  return is_c ? fmt::format("(({}){})", name, digits)
              : fmt::format("static_cast<{}>({})", name, digits);
}

/// The namespace that an alias stands for.
cursor resolved(const cursor& space) {
  return space.is(CXCursor_NamespaceAlias) ? resolved(space.children().back().referenced()) : space;
}

bool is_name(const cursor& node) {
  switch (node.kind()) {
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_MemberRef:
    case CXCursor_TypeRef:
    case CXCursor_TemplateRef:
    case CXCursor_NamespaceRef:
    case CXCursor_OverloadedDeclRef: return true;
    default: return false;
  }
}

struct mover {
  const probed_annotation& probed;
  const function& owner;
  unit& parsed;
  header_map& headers;
  surroundings& around;
  diagnostics& found;
  std::vector<text_edit> edits{};

  void visit(const cursor& node) {
    if (node.is(CXCursor_OverloadedDeclRef)) {  // A dependent call, in a generic lambda.
      for (unsigned i = 0; i < clang_getNumOverloadedDecls(node); ++i) {
        use(node, clang_getOverloadedDecl(node, i));
      }
    } else if (is_name(node) && node.referenced().valid() &&
               !node.referenced().is(CXCursor_OverloadedDeclRef)) {
      if (replace_constant(node)) return;
      use(node, node.referenced());
    }
    for (const cursor& child : node.children()) visit(child);
  }

  bool replace_constant(const cursor& node) {
    const cursor declared = node.referenced();
    if (!declared.is(CXCursor_VarDecl) && !declared.is(CXCursor_EnumConstantDecl)) return false;
    const std::string file = parsed.locate(declared.location()).where.file;
    if (!is_source_file(file) && (file != owner.where.file || owner.from_header)) return false;
    const auto value = node.evaluate();
    if (!value) return false;
    CXType type = node.type();
    if (type.kind == CXType_Enum && headers.add_type(type, around.includes)) {
      const cursor enumeration = clang_getTypeDeclaration(type);
      if (clang_EnumDecl_isScoped(enumeration) != 0) return false;
      // Like the enumerator, this promotes to int if it fits.
      const auto number = static_cast<std::int64_t>(std::get<std::uint64_t>(*value));
      edits.push_back(
          {node.begin(), node.end(), fmt::format("({} /* {} */)", number, node.name())});
      return true;
    }
    edits.push_back({node.begin(), node.end(),
                     fmt::format("{} /* {} */", literal(type, *value, parsed.is_c), node.name())});
    return true;
  }

  void use(const cursor& node, const cursor& declared) {
    if (node.is(CXCursor_NamespaceRef)) {
      if (is_unqualified(node) && (declared.is(CXCursor_NamespaceAlias) || !in_reach(declared))) {
        declare(fmt::format("namespace {} = ::{};", declared.name(),
                            resolved(declared).qualified_name()));
      }
      return;
    }
    if (parsed.locate(declared.location()).where.file.empty()) return;  // A parameter, or built in.
    if (!headers.add_declaration(declared, around.includes)) {
      const bool variable = declared.is(CXCursor_VarDecl);
      found.error(
          probed.locate(node),
          fmt::format("'{}' is declared only in a source file, where the generated file "
                      "cannot see it; {}move it to a header",
                      declared.name(), variable ? "make it an arithmetic constant, or " : ""),
          {{parsed.locate(declared.location()).where, "declared here"}});
    } else if (is_unqualified(node) && !in_reach(declared)) {
      declare(fmt::format("using ::{};", declared.qualified_name()));
    }
  }

  /// Whether the name was written with no `::`, `.` or `->` before it. Operators count as
  /// qualified, since they are found by their arguments; the suffixes of literals do not.
  [[nodiscard]] bool is_unqualified(const cursor& node) const {
    const std::string name = node.referenced().name();
    if (name.starts_with("operator\"\"")) return true;
    const unsigned offset = parsed.locate(node.location()).offset;
    const std::string_view text = probed.source->text;
    if (offset < probed.begin || offset > probed.begin + text.size()) return false;
    const std::string_view before = detail::trim(text.substr(0, offset - probed.begin));
    return text.substr(offset - probed.begin).starts_with(name) && !before.ends_with("::") &&
           !before.ends_with('.') && !before.ends_with("->");
  }

  /// Whether plain lookup from the owner's namespace finds it. A friend defined in its class is
  /// found by its arguments, and in no other way.
  [[nodiscard]] bool in_reach(const cursor& declared) const {
    const cursor written_in = clang_getCursorLexicalParent(declared);
    if (declared.is(CXCursor_FunctionDecl) && clang_isDeclaration(written_in.kind()) != 0 &&
        !written_in.is(CXCursor_Namespace) && !written_in.is(CXCursor_LinkageSpec)) {
      return true;
    }
    cursor scope = declared.parent();
    if (scope.is(CXCursor_EnumDecl) && clang_EnumDecl_isScoped(scope) == 0) scope = scope.parent();
    while (clang_Cursor_isInlineNamespace(scope) != 0) scope = scope.parent();
    return scope.is(CXCursor_TranslationUnit) || clang_Cursor_isAnonymous(scope) != 0 ||
           owner.qualified_name().starts_with(scope.qualified_name() + "::");
  }

  void declare(std::string line) {
    if (std::ranges::count(around.declarations, line) == 0)
      around.declarations.push_back(std::move(line));
  }
};

}  // namespace

std::string relocate(const probed_annotation& probed, const cursor& expression,
                     const function& owner, unit& parsed, header_map& headers, surroundings& around,
                     diagnostics& found) {
  mover moving{probed, owner, parsed, headers, around, found};
  moving.visit(expression);
  return probed.text(expression, std::move(moving.edits));
}

}  // namespace ec::bundler
