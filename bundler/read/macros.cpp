#include "bundler/read/macros.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"

namespace ec::bundler {
namespace {

/// By name, the last word on each.
std::map<std::string, std::string> directives_for(const words& flags) {
  std::map<std::string, std::string> all;
  for (std::size_t i = 1; i < flags.size(); ++i) {
    const std::string& given = flags[i];
    const std::string name = given.substr(0, given.find_first_of("=("));
    const std::size_t equals = given.find('=');
    if (flags[i - 1] == "-U") all.erase(name);
    if (flags[i - 1] != "-D") continue;
    all[name] = fmt::format("#define {} {}\n", given.substr(0, equals),
                            equals == std::string::npos ? "1" : given.substr(equals + 1));
  }
  return all;
}

}  // namespace

std::string macro_differences(const compile_flags& own, const compile_flags& other) {
  auto wanted = directives_for(own.flags);
  auto present = directives_for(other.flags);
  for (const auto& [name, line] : present) wanted.try_emplace(name);
  std::string text;
  for (const auto& [name, line] : wanted) {
    if (line != present[name]) text += fmt::format("#undef {}\n{}", name, line);
  }
  return text;
}

std::string under_macros_of(std::string_view before, const std::string& code) {
  std::set<std::string> names;
  std::string directives;
  std::size_t open = 0;
  std::string line;
  for (const std::string& piece : detail::split(before, "\r\n")) {
    line += piece + "\n";
    if (piece.ends_with('\\')) continue;
    const std::string whole = std::exchange(line, "");
    const words said = detail::split(whole, "# \t\n(!/");
    if (!detail::trim(whole).starts_with('#') || said.empty()) continue;
    if (said.size() > 1 && (said[0] == "define" || said[0] == "undef")) {
      names.insert(said[1]);
    } else if (said[0].starts_with("if")) {
      ++open;
    } else if (said[0] == "endif" && open > 0) {
      --open;
    } else if (!said[0].starts_with("el")) {
      continue;
    }
    directives += whole;
  }
  const auto is_used = [&](const std::string& name) {
    return code.find(name) != std::string::npos;
  };
  if (std::ranges::none_of(names, is_used)) return code;
  std::string text;
  for (const std::string& name : names) text += fmt::format("#pragma push_macro(\"{}\")\n", name);
  text += directives;
  while (open-- > 0) text += "#endif\n";
  text += code;
  for (const std::string& name : names) text += fmt::format("#pragma pop_macro(\"{}\")\n", name);
  return text;
}

}  // namespace ec::bundler
