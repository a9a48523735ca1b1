#include "bundler/syntax.hpp"

#include <fmt/format.h>

namespace ec::bundler {
namespace {

std::string observed_type(const parameter& observed) {
  if (observed.passed == passing::lvalue) return type_specifier(observed.type);
  if (!is_plain_type(observed.type)) {
    return fmt::format("::ec::detail::observed<{}>", observed.type);
  }
  const std::string base = observed.type.substr(0, observed.type.find_last_not_of("& ") + 1);
  if (base.ends_with('*')) return base + " const&";
  return (base.starts_with("const ") || base.ends_with("*const") ? "" : "const ") + base + "&";
}

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

}  // namespace

bool is_plain_type(std::string_view type) {
  int depth = 0;
  for (const char c : type) {
    if (c == '<') ++depth;
    if (c == '>') --depth;
    if (depth <= 0 && (c == '(' || c == '[')) return false;
  }
  return true;
}

std::string type_specifier(const std::string& type) {
  return is_plain_type(type) ? type : "::ec::detail::same<" + type + ">";
}

std::string observed_parameters(const function& declared) {
  std::vector<std::string> list;
  for (const parameter& each : declared.parameters) {
    list.push_back(fmt::format("[[maybe_unused]] {} {}", observed_type(each), each.name));
  }
  return fmt::format("{}", fmt::join(list, ", "));
}

std::string open_namespaces(std::span<const namespace_name> namespaces) {
  if (namespaces.empty()) return {};
  // The first of a nested name cannot be marked inline, and need not be: it has been declared.
  std::string text = "namespace " + namespaces.front().name;
  for (const namespace_name& space : namespaces.subspan(1)) {
    text += (space.is_inline ? "::inline " : "::") + space.name;
  }
  if (namespaces.front().is_inline) {
    text = fmt::format("inline namespace {} {{}}\n{}", namespaces.front().name, text);
  }
  return text + " {\n";
}

std::string close_namespaces(std::span<const namespace_name> namespaces) {
  return namespaces.empty() ? "" : "}  // namespace " + namespaces.back().name + "\n";
}

std::string absolute_prefix(std::span<const namespace_name> namespaces) {
  std::string prefix = "::";
  for (const namespace_name& space : namespaces) prefix += space.name + "::";
  return prefix;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    // A second '?' could start a trigraph.
    if (c == '"' || c == '\\' || (c == '?' && literal.back() == '?')) literal += '\\';
    literal +=
        is_control(c) ? fmt::format("\\{:03o}", static_cast<unsigned>(c)) : std::string(1, c);
  }
  return literal + "\"";
}

std::string comment_text(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, is_control, ' ');
  // A final backslash would carry the comment on over the next line.
  const std::string_view end(line.data(), line.find_last_not_of(' ') + 1);
  if (end.ends_with('\\') || end.ends_with("?\?/")) line += ".";
  return line;
}

}  // namespace ec::bundler
