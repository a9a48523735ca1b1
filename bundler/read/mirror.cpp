#include "bundler/read/mirror.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "bundler/files.hpp"
#include "bundler/read/functions.hpp"
#include "bundler/read/macros.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

bool at_namespace_scope(const cursor& declared) {
  return declared.parent().is(CXCursor_Namespace) || declared.parent().is(CXCursor_TranslationUnit);
}

cursor outermost(cursor declared) {
  if (const cursor pattern = clang_getSpecializedCursorTemplate(declared); pattern.valid()) {
    declared = pattern;
  }
  while (declared.parent().valid() && !at_namespace_scope(declared)) declared = declared.parent();
  const cursor defined = clang_getCursorDefinition(declared);
  return defined.valid() ? defined : declared;
}

bool is_constant(const cursor& variable) {
  CXType type = variable.type();
  while (clang_isConstQualifiedType(type) == 0 && type.kind == CXType_ConstantArray)
    type = clang_getArrayElementType(type);
  return clang_isConstQualifiedType(type) != 0;
}

bool can_be_repeated(const cursor& declared, bool with_functions) {
  switch (declared.kind()) {
    case CXCursor_FunctionDecl:
    case CXCursor_FunctionTemplate:
      return with_functions && clang_isCursorDefinition(declared) != 0;
    case CXCursor_StructDecl:
    case CXCursor_ClassDecl:
    case CXCursor_ClassTemplate:
    case CXCursor_EnumDecl:
    case CXCursor_TypeAliasDecl:
    case CXCursor_TypedefDecl: return !declared.name().empty();
    case CXCursor_VarDecl: return is_constant(declared);
    default: return false;
  }
}

bool from_macro(const cursor& node) {
  unsigned spelled = 0;
  unsigned expanded = 0;
  clang_getSpellingLocation(node.location(), nullptr, nullptr, nullptr, &spelled);
  clang_getExpansionLocation(node.location(), nullptr, nullptr, nullptr, &expanded);
  return spelled != expanded;
}

/// A member that is declared here, and defined elsewhere: its copy would be defined nowhere.
bool is_defined_apart(const cursor& node) {
  const bool is_method = node.is(CXCursor_CXXMethod) || node.is(CXCursor_Constructor) ||
                         node.is(CXCursor_Destructor) || node.is(CXCursor_ConversionFunction);
  return is_method && (clang_isCursorDefinition(node) == 0 || clang_CXXMethod_isVirtual(node) != 0);
}

/// libclang's extent leaves out the attributes at either end, which may change a type or a layout.
std::string_view whole_text(const cursor& declared, std::string_view source, bool is_callee) {
  std::size_t begin = declared.begin();
  std::size_t end = declared.end();
  for (const cursor& each : declared.children()) {
    if (clang_isAttribute(each.kind()) == 0 || each.is(CXCursor_AnnotateAttr) || !is_callee ||
        each.begin() == 0 || each.begin() >= begin)
      continue;
    const std::size_t bracket = source.rfind("[[", each.begin());
    begin = bracket != std::string_view::npos && source.find("]]", bracket) > each.begin()
                ? bracket
                : each.begin();
  }
  const bool has_declarator = declared.is(CXCursor_TypedefDecl) || declared.is(CXCursor_VarDecl) ||
                              declared.is(CXCursor_TypeAliasDecl);
  if (has_declarator || detail::trim(source.substr(end)).starts_with("__attribute__"))
    end = source.find(';', end);
  return source.substr(begin, end - begin);
}

}  // namespace

void mirror::copy_type(CXType type) {
  for (const cursor& part : declarations_in(type)) {
    if (!headers_.add_declaration(part, includes_)) copy(outermost(part));
  }
}

void mirror::copy_function(const cursor& defined, std::string macros) {
  function_ = defined;
  macros_ = std::move(macros);
  // The tree does not show which macros it uses.
  headers_.add_included_by(parsed_.locate(defined.location()).where.file, includes_);
  if (defined.pattern() != defined) throw cannot_copy{defined};
  copy(defined);
}

bool mirror::is_obstacle(const cursor& node) const {
  if (is_defined_apart(node)) return true;
  if (!function_.valid()) return from_macro(node) || node.is(CXCursor_OverloadedDeclRef);
  return node.is(CXCursor_VarDecl) && clang_Cursor_hasVarDeclGlobalStorage(node) == 1 &&
         !is_constant(node);
}

void mirror::copy(const cursor& declared) {
  if (!copied_.insert(declared.usr()).second) return;
  const std::string_view source = parsed_.contents(parsed_.locate(declared.location()).file);
  const std::string_view text = whole_text(declared, source, declared != function_);
  if (!can_be_repeated(declared, function_.valid()) || from_macro(declared) ||
      (!function_.valid() && text.find('#') != std::string_view::npos)) {
    throw cannot_copy{declared};
  }
  std::set<std::string> usings;
  for (const cursor& node : declared.subtree()) {
    if (is_obstacle(node)) throw cannot_copy{function_.valid() ? node : declared};
    for (const cursor& named : node.meanings()) follow(node, named, source, usings);
  }
  // One declaration may have several names.
  if (!texts_.insert(text.data()).second) return;
  std::string code;
  for (const std::string& line : usings) code += line;
  auto namespaces = namespaces_of(declared);
  std::erase_if(namespaces, [](const namespace_name& space) { return space.name.empty(); });
  const bool is_function =
      declared.is(CXCursor_FunctionDecl) || declared.is(CXCursor_FunctionTemplate);
  code = in_mirror(namespaces, fmt::format("{}{}{}\n", code, text, is_function ? "" : ";"));
  text_ += function_.valid()
               ? under_macros_of(macros_ + std::string(source.data(), text.data()), code)
               : code;
}

/// Brings along what a name in a copy refers to.
void mirror::follow(const cursor& node, const cursor& named, std::string_view source,
                    std::set<std::string>& usings) {
  const std::string file = parsed_.locate(named.location()).where.file;
  if (file.empty()) return;
  const std::string name = named.name();
  const unsigned offset = parsed_.locate(node.location()).offset;
  const bool unqualified =
      name.starts_with("operator\"\"") || (source.substr(offset).starts_with(name) &&
                                           !detail::trim(source.substr(0, offset)).ends_with("::"));
  if (node.is(CXCursor_NamespaceRef)) {
    if (!named.is(CXCursor_NamespaceAlias) || !is_source_file(file)) return;
    usings.insert(fmt::format("namespace {} = ::{};\n", name,
                              named.children().back().referenced().qualified_name()));
  } else if (!headers_.add_declaration(named, includes_)) {
    copy(outermost(named));
  } else if (unqualified && at_namespace_scope(named) && !copied_.contains(named.usr())) {
    // It may have been found through a using-directive.
    usings.insert(fmt::format("using ::{};\n", named.qualified_name()));
  }
}

}  // namespace ec::bundler
