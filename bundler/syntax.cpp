#include "bundler/syntax.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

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

/// clang prints a template argument with no suffix even if it fits no signed type, as in the
/// parameters of std::mt19937_64.
std::string with_suffixes(std::string type) {
  constexpr std::size_t signed_digits = 18;
  for (std::size_t at = 0; (at = type.find_first_of("< ", at)) != std::string::npos;) {
    const std::size_t end = type.find_first_not_of("0123456789", ++at);
    if (end != std::string::npos && end - at > signed_digits && type[end] != 'U' &&
        type[end] != 'L' && std::stoull(type.substr(at, end - at)) > INT64_MAX) {
      type.insert(end, "U");
    }
  }
  return type;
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
  return with_suffixes(is_plain_type(type) ? type : "::ec::detail::same<" + type + ">");
}

std::string declarator(std::string type, std::string_view name) {
  // It goes before the first bound or list of parameters, and within any "(*".
  std::size_t at = 0;
  for (int depth = 0; at < type.size(); ++at) {
    const char c = type[at];
    const bool is_operand = c == '(' && (depth > 0 || (at > 0 && is_word_character(type[at - 1])));
    if (c == '<' || is_operand) {
      ++depth;
    } else if (depth > 0) {
      depth -= c == '>' || c == ')' ? 1 : 0;
    } else if (c == '[' || c == ')') {
      break;
    } else if (c == '(') {
      const std::string_view inside =
          std::string_view(type).substr(at + 1, type.find(')', at) - at);
      if (!inside.starts_with('*') && !inside.starts_with('&') && !inside.ends_with("::*)")) break;
    }
  }
  const bool needs_blank =
      at > 0 && std::string_view("*& ").find(type[at - 1]) == std::string::npos;
  return type.insert(at, (needs_blank ? " " : "") + std::string(name));
}

std::set<std::string, std::less<>> tokens_in(std::string_view code) {
  std::set<std::string, std::less<>> all;
  while (!code.empty()) all.emplace(next_token(code));
  return all;
}

bool ends_in_qualifier(std::string_view code) {
  code = code.substr(0, code.find_last_not_of(' ') + 1);
  if (code.ends_with("template")) return ends_in_qualifier(code.substr(0, code.size() - 8));
  return (code.ends_with('.') && !code.ends_with("...")) || code.ends_with("->") ||
         code.ends_with("::");
}

std::string renamed(std::string_view code, const renaming& words) {
  std::string replaced;
  while (!code.empty()) {
    const std::string_view token = next_token(code);
    const auto found = words.find(token);
    replaced += found != words.end() && !ends_in_qualifier(replaced) ? found->second : token;
  }
  return replaced;
}

std::string as_written(std::string code) {
  boost::replace_all(code, "(&ec_self)", "this");
  for (const char* added : {"typename ec_class::", "ec_class::template ",
                            "ec_class::", "ec_self.template ", "ec_self."})
    boost::replace_all(code, added, "");
  boost::replace_all(code, object_name, "*this");
  return code;
}

std::string function_type(const function& declared, std::string_view name) {
  return fmt::format("{}{}{}", type_specifier(declared.result), name,
                     with_suffixes(declared.parameter_types()));
}

std::string observed_parameters(const function& declared) {
  std::vector<std::string> list;
  for (const parameter& each : declared.parameters) {
    list.push_back(fmt::format("[[maybe_unused]] {} {}", observed_type(each), each.name));
  }
  return fmt::format("{}", fmt::join(list, ", "));
}

std::string open_namespaces(std::span<const namespace_name> namespaces) {
  std::string text;
  for (const namespace_name& space : namespaces)
    text += fmt::format("{}namespace {} {{ ", space.is_inline ? "inline " : "", space.name);
  if (!text.empty()) text.back() = '\n';
  return text;
}

std::string close_namespaces(std::span<const namespace_name> namespaces) {
  return namespaces.empty() ? ""
                            : std::string(namespaces.size(), '}') + "  // namespace " +
                                  namespaces.back().name + "\n";
}

std::string in_mirror(std::span<const namespace_name> namespaces, const std::string& code) {
  std::string text;
  for (std::size_t depth = 1; depth <= namespaces.size(); ++depth) {
    const std::string real = absolute_prefix(namespaces.first(depth));
    text += fmt::format("{}namespace {} {{ using namespace {};\n",
                        namespaces[depth - 1].is_inline ? "inline " : "",
                        namespaces[depth - 1].name, real.substr(0, real.size() - 2));
  }
  return text + code + std::string(namespaces.size(), '}') + "\n";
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

std::string description_call(const function& declared) {
  std::vector<std::string> names;
  for (const parameter& each : declared.parameters) names.push_back(each.name);
  return fmt::format("{}{}{}({})", absolute_prefix(declared.namespaces), declared.name,
                     declared.arguments, fmt::join(names, ", "));
}

}  // namespace ec::bundler
