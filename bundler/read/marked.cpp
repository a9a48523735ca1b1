#include "bundler/read/marked.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bundler/read/tokens.hpp"

namespace ec::bundler {
namespace {

/// The offsets at which `token` stands in `text`, and not as part of a longer word.
std::vector<std::size_t> occurrences(std::string_view text, std::string_view token) {
  std::vector<std::size_t> offsets;
  for (auto at = text.find(token); at != std::string_view::npos; at = text.find(token, at + 1)) {
    const std::size_t end = at + token.size();
    const bool inside = (at > 0 && is_word_character(text[at - 1])) ||
                        (end < text.size() && is_word_character(text[end]));
    if (!is_word_character(token.front()) || !inside) offsets.push_back(at);
  }
  return offsets;
}

/// A macro's name and its parenthesised arguments, if any, at the start of `rest`.
std::string_view macro_use(std::string_view rest) {
  const std::size_t name =
      static_cast<std::size_t>(std::ranges::find_if_not(rest, is_word_character) - rest.begin());
  std::size_t at = rest.find_first_not_of(" \t\r\n", name);
  if (at == std::string_view::npos || rest[at] != '(') return rest.substr(0, name);
  for (int depth = 0; at < rest.size(); ++at) {
    if (rest[at] == '(') ++depth;
    if (rest[at] == ')' && --depth == 0) break;
  }
  return rest.substr(0, at);
}

bool is_scope(const cursor& declared) {
  return declared.is(CXCursor_Namespace) || declared.is(CXCursor_LinkageSpec) ||
         declared.is_class();
}

class finder {
 public:
  finder(unit& parsed, const std::set<std::string>& given, diagnostics& found)
      : parsed_(parsed), given_(given), found_(found) {}

  void search(const cursor& scope) {
    for (const cursor& declared : scope.children()) {
      if (clang_isDeclaration(declared.kind()) == 0) continue;
      const CXSourceLocation location = declared.location();
      if (clang_Location_isInSystemHeader(location) != 0 && !is_given(location)) continue;
      visit(declared);
      if (is_scope(declared)) search(declared);
    }
  }

  std::vector<marked_function> result() && {
    // A declaration inherits annotations but not a target attribute, which can thus be on an
    // earlier one.
    for (marked_function& marked : marked_) {
      marked.declarations = std::move(declarations_[marked.annotations.front().declaration.usr()]);
    }
    return std::move(marked_);
  }

 private:
  bool is_given(CXSourceLocation location) {
    CXFile file = nullptr;
    clang_getExpansionLocation(location, &file, nullptr, nullptr, nullptr);
    return given_.contains(parsed_.path_of(file));
  }

  std::vector<annotation> annotations_of(const cursor& declared) {
    std::vector<annotation> list;
    for (const cursor& child : declared.children()) {
      if (!child.is(CXCursor_AnnotateAttr)) continue;
      const std::string text = child.name();
      const auto colon = text.find(':');
      if (!text.starts_with("EC_") || colon == std::string::npos) continue;
      const position at = parsed_.locate(child.location());
      list.push_back({text.substr(0, colon), text.substr(colon + 1), at,
                      macro_use(parsed_.contents(at.file).substr(at.offset)), declared, child});
    }
    return list;
  }

  void visit(const cursor& declared) {
    const CXCursorKind kind = declared.is(CXCursor_FunctionTemplate)
                                  ? clang_getTemplateCursorKind(declared)
                                  : declared.kind();
    const bool is_function = kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod;
    // A template's attributes belong to the function inside it, and hasAttrs does not look there.
    if (clang_Cursor_hasAttrs(declared) == 0 && !declared.is(CXCursor_FunctionTemplate)) return;
    std::vector<annotation> annotations = annotations_of(declared);
    if (!is_function) {
      if (!annotations.empty()) report_misuse(declared, annotations.front());
      return;
    }
    const std::string usr = declared.usr();
    declarations_[usr].push_back(declared);
    if (annotations.empty()) return;
    const auto [entry, added] = index_.try_emplace(usr, marked_.size());
    if (added) marked_.emplace_back();
    std::vector<annotation>& known = marked_[entry->second].annotations;
    for (annotation& each : annotations) {
      const bool repeated = std::ranges::any_of(known, [&](const annotation& earlier) {
        return earlier.macro == each.macro && earlier.text == each.text;
      });
      if (!repeated) known.push_back(std::move(each));
    }
  }

  void report_misuse(const cursor& declared, const annotation& first) {
    const bool is_special = declared.is(CXCursor_Constructor) || declared.is(CXCursor_Destructor) ||
                            declared.is(CXCursor_ConversionFunction) ||
                            declared.is(CXCursor_FunctionTemplate);
    found_.error(
        first.at.where,
        fmt::format(
            "{} belongs on a function, and '{}' is {}", first.macro, declared.name(),
            is_special ? "a special member; have it call a member that has a name" : "not one"));
  }

  unit& parsed_;
  const std::set<std::string>& given_;
  diagnostics& found_;
  std::vector<marked_function> marked_;
  std::map<std::string, std::size_t> index_;
  std::map<std::string, std::vector<cursor>> declarations_;
};

}  // namespace

place annotation::locate(std::size_t offset) const {
  place found = at.where;
  for (const std::string_view added : {"typename ec_class::", "ec_class::", "ec_self."}) {
    if (offset < text.size() && std::string_view(text).substr(offset).starts_with(added))
      offset += added.size();
  }
  const auto arguments = source.find('(');
  if (offset >= text.size() || arguments == std::string_view::npos) return found;
  // The same occurrence of the same token, which is right unless a macro has added some.
  const std::string_view rest = std::string_view(text).substr(offset);
  const auto length = std::ranges::find_if_not(rest, is_word_character) - rest.begin();
  const std::string_view token =
      rest.substr(0, std::max<std::size_t>(static_cast<std::size_t>(length), 1));
  const auto earlier = occurrences(std::string_view(text).substr(0, offset), token).size();
  const auto written = occurrences(source.substr(arguments + 1), token);
  if (written.empty()) return found;
  for (const char c :
       source.substr(0, arguments + 1 + written[std::min(earlier, written.size() - 1)])) {
    found.line += c == '\n' ? 1 : 0;
    found.column = c == '\n' ? 1 : found.column + 1;
  }
  return found;
}

const annotation* marked_function::find(std::string_view macro) const {
  const auto found = std::ranges::find(annotations, macro, &annotation::macro);
  return found != annotations.end() ? &*found : nullptr;
}

std::vector<marked_function> find_marked(unit& parsed, const std::set<std::string>& given,
                                         diagnostics& found) {
  finder searching(parsed, given, found);
  searching.search(parsed.root());
  return std::move(searching).result();
}

}  // namespace ec::bundler
