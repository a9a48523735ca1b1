#include "bundler/read/mirror.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "bundler/files.hpp"
#include "bundler/read/functions.hpp"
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

/// By name, each #define of a file, with the lines that continue it.
std::multimap<std::string, std::string> macros_in(std::string_view source) {
  std::multimap<std::string, std::string> found;
  std::string line;
  for (const std::string& piece : detail::split(source, "\r\n")) {
    line += piece + "\n";
    if (piece.ends_with('\\')) continue;
    const std::string whole = std::exchange(line, "");
    const words said = detail::split(whole, "# \t\n(");
    if (detail::trim(whole).starts_with('#') && said.size() > 1 && said[0] == "define")
      found.emplace(said[1], whole);
  }
  return found;
}

}  // namespace

void mirror::copy_type(CXType type) {
  for (const cursor& part : declarations_in(type)) {
    if (!headers_.add_declaration(part, includes_)) copy(outermost(part));
  }
}

void mirror::copy_function(const cursor& defined) {
  has_functions_ = true;
  // The tree does not show which macros it uses.
  headers_.add_included_by(parsed_.locate(defined.location()).where.file, includes_);
  copy(defined);
}

std::string mirror::text() const {
  std::string before;
  std::string after;
  for (const auto& [name, line] : macros_) {
    before += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n{1}", name, line);
    after += fmt::format("#pragma pop_macro(\"{}\")\n", name);
  }
  return before + text_ + after;
}

bool mirror::is_obstacle(const cursor& node) const {
  if (is_defined_apart(node)) return true;
  if (!has_functions_) return from_macro(node) || node.is(CXCursor_OverloadedDeclRef);
  return node.is(CXCursor_VarDecl) && clang_Cursor_hasVarDeclGlobalStorage(node) == 1 &&
         !is_constant(node);
}

void mirror::copy(const cursor& declared) {
  if (!copied_.insert(declared.usr()).second) return;
  const std::string_view source = parsed_.contents(parsed_.locate(declared.location()).file);
  const std::string_view text = source.substr(declared.begin(), declared.end() - declared.begin());
  if (!can_be_repeated(declared, has_functions_) || from_macro(declared) ||
      (!has_functions_ && text.find('#') != std::string_view::npos)) {
    throw cannot_copy{declared};
  }
  std::set<std::string> usings;
  for (const cursor& node : declared.subtree()) {
    if (is_obstacle(node)) throw cannot_copy{has_functions_ ? node : declared};
    for (const cursor& named : node.meanings()) follow(node, named, source, usings);
  }
  if (has_functions_) copy_macros(text, source, declared);
  std::string code;
  for (const std::string& line : usings) code += line;
  auto namespaces = namespaces_of(declared);
  std::erase_if(namespaces, [](const namespace_name& space) { return space.name.empty(); });
  const bool is_function =
      declared.is(CXCursor_FunctionDecl) || declared.is(CXCursor_FunctionTemplate);
  text_ += in_mirror(namespaces, fmt::format("{}{}{}\n", code, text, is_function ? "" : ";"));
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

void mirror::copy_macros(std::string_view code, std::string_view source, const cursor& user) {
  const auto defined = macros_in(source);
  for (std::vector<std::string> unread{std::string(code)}; !unread.empty();) {
    std::string text = std::move(unread.back());
    unread.pop_back();
    std::ranges::replace_if(text, std::not_fn(is_word_character), ' ');
    for (const std::string& word : detail::split(text, " ")) {
      // Only the preprocessor knows which of several is in force.
      if (defined.count(word) > 1) throw cannot_copy{user};
      const auto one = defined.find(word);
      if (one != defined.end() && macros_.insert(*one).second) unread.push_back(one->second);
    }
  }
}

}  // namespace ec::bundler
