#include "bundler/standalone/conditions.hpp"

#include "base/text.hpp"
#include "bundler/files.hpp"
#include "bundler/read/tokens.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

struct directive {
  unsigned line;
  std::string name;
  std::string text;
};

/// Takes one line off `text`, with those that a backslash or a comment joins to it.
std::string next_line(std::string_view& text) {
  std::string line;
  const auto pass = [&](std::size_t count) { text.remove_prefix(std::min(count, text.size())); };
  for (bool is_quoted = false; !text.empty() && text.front() != '\n';) {
    if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) {
      pass(text.find('\n') + 1);
    } else if (!is_quoted && text.starts_with("//")) {
      pass(text.find('\n'));
    } else if (!is_quoted && text.starts_with("/*")) {
      pass(text.find("*/", 2)), pass(2);
      line += ' ';
    } else {
      const std::size_t size = text.front() == '\\' ? 2 : text.starts_with("'\"'") ? 3 : 1;
      is_quoted = is_quoted != (text.front() == '"');
      line += text.substr(0, size);
      pass(size);
    }
  }
  pass(1);
  return line;
}

std::vector<directive> directives_in(std::string_view text) {
  std::vector<directive> all;
  for (unsigned number = 1; !text.empty();) {
    const std::string_view from = text;
    const std::string line = next_line(text);
    if (std::string_view rest = detail::trim(line); rest.starts_with('#') && rest.size() > 1) {
      rest = detail::trim(rest.substr(1));
      const std::string name(next_token(rest));
      all.push_back({number, name, std::string(detail::trim(rest))});
    }
    number += static_cast<unsigned>(std::count(from.begin(), from.end() - text.size(), '\n'));
  }
  return all;
}

std::string condition_of(const directive& each) {
  if (each.name.ends_with("ndef")) return "!defined(" + each.text + ")";
  return each.name.ends_with("def") ? "defined(" + each.text + ")" : "(" + each.text + ")";
}

}  // namespace

std::vector<std::string> conditions_at(const place& where) {
  if (is_source_file(where.file)) return {};
  const std::vector<directive> all = directives_in(without_byte_order_mark(read_input(where.file)));
  // For each open `#if`, its directives so far.
  std::vector<std::vector<const directive*>> open;
  for (const directive& each : all) {
    if (each.line > where.line) break;
    if (each.name.starts_with("if")) open.emplace_back();
    if (open.empty()) continue;
    if (each.name.starts_with("if") || each.name.starts_with("el")) open.back().push_back(&each);
    if (each.name == "endif") open.pop_back();
  }
  std::vector<std::string> conditions;
  for (const auto& branches : open) {
    for (const directive* each : branches) {
      const auto names = tokens_in(each->text);
      const auto changes_it = [&](const directive& later) {
        std::string_view rest = later.text;
        return later.line > each->line && (later.name == "define" || later.name == "undef") &&
               !rest.empty() && names.contains(next_token(rest));
      };
      if (each->name == "else" || std::ranges::any_of(all, changes_it)) continue;
      conditions.push_back((each == branches.back() ? "" : "!") + condition_of(*each));
    }
  }
  return conditions;
}

}  // namespace ec::bundler
