#include "base/files/table_format.hpp"

#include "base/text.hpp"

namespace ec::detail::files {

std::string table_format::set(std::string_view option, std::string_view value) {
  const auto unless = [&](bool is_right, const char* expected) {
    return is_right ? "" : shown(value) + " is not " + expected;
  };
  if (option == "--separator") {
    if (value == "tab") value = "\t";
    separator = value.empty() ? '\n' : value[0];
    return unless(value.size() == 1 && value.find_first_of("\"\r\n") == std::string_view::npos,
                  "one character that can separate, or 'tab'");
  }
  if (option == "--decimal") {
    decimal = value == "comma" ? ',' : '.';
    return unless(value == "comma" || value == "point", "'point' or 'comma'");
  }
  if (option == "--quotes") {
    quotes_enclose = value == "enclose";
    return unless(value == "enclose" || value == "text", "'enclose' or 'text'");
  }
  if (option == "--header") {
    header = number_in<std::size_t>(value);
    return unless(header.has_value(), "the number of a line");
  }
  for (const std::string& run : split(value, ",")) {
    const std::size_t dash = run.find('-');
    const auto first = number_in<std::size_t>(run.substr(0, dash));
    const auto last = dash == std::string::npos ? first : number_in<std::size_t>(&run[dash + 1]);
    if (!first || !last || *first == 0 || *last < *first)
      return unless(false, "a list of lines, such as 1-3,9");
    skipped.emplace_back(*first, *last);
  }
  return "";
}

std::string table_format::without_skipped(std::string text) const {
  if (skipped.empty()) return text;
  std::string kept;
  std::string_view rest = text;
  for (std::size_t line = 1; !rest.empty(); ++line) {
    const std::string_view next = rest.substr(0, rest.find('\n'));
    const auto covers = [&](const auto& run) { return run.first <= line && line <= run.second; };
    kept.append(std::ranges::any_of(skipped, covers) ? "" : next) += '\n';
    rest.remove_prefix(std::min(rest.size(), next.size() + 1));
  }
  return kept;
}

}  // namespace ec::detail::files
