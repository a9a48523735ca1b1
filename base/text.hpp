// Matching the names that people type, and writing for them. Shared with the tools.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ec::detail {

inline std::string_view trim(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  const auto first = text.find_first_not_of(blank);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blank) - first + 1);
}

/// Trimmed; empty if it is not set.
inline std::string_view environment_variable(const char* name) {
  const char* value = secure_getenv(name);
  return trim(value != nullptr ? value : "");
}

/// The trimmed, non-empty items between any of `separators`.
inline std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> items;
  while (!text.empty()) {
    const auto end = std::min(text.find_first_of(separators), text.size());
    if (const auto item = trim(text.substr(0, end)); !item.empty()) items.emplace_back(item);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return items;
}

/// ASCII only, whatever the locale.
inline std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

/// On one line, and with nothing that a terminal would obey.
inline std::string printable(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(
      line, [](char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }, ' ');
  return line;
}

/// The start of a user's text, quoted, for a message.
inline std::string shown(std::string_view text) {
  return "'" + printable(text.substr(0, 40)) + "'";
}

/// The shortest digits that read back exactly, whatever the locale.
template <class Number>
std::string digits_of(Number value) {
  std::array<char, 64> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

/// Whatever the locale.
inline std::string significant_digits(double value, int digits) {
  std::array<char, 64> text{};
  char* const end = text.data() + text.size();
  return {text.data(),
          std::to_chars(text.data(), end, value, std::chars_format::general, digits).ptr};
}

/// Nothing unless all of the text is a number that fits, whatever the locale.
template <class Number>
std::optional<Number> number_in(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

/// "12.3 us"
inline std::string duration_text(double seconds) {
  constexpr std::array units{" s", " ms", " us", " ns"};
  std::size_t unit = 0;
  for (; seconds < 0.9995 && unit + 1 < units.size(); ++unit) seconds *= 1000;
  return significant_digits(seconds, 3) + units[unit];
}

/// Whether `name` is `qualified` less some leading namespaces. A leading "::" asks for all of it.
inline bool names(std::string_view name, std::string_view qualified) {
  if (name.starts_with("::")) return name.substr(2) == qualified;
  if (!qualified.ends_with(name)) return false;
  qualified.remove_suffix(name.size());
  return qualified.empty() || qualified.ends_with("::");
}

/// "a::filter::run" for "a::filter<b::c>::run<4>".
inline std::string without_arguments(std::string_view qualified) {
  std::string bare;
  int depth = 0;
  for (const char c : qualified) {
    const bool is_operator = bare.ends_with("operator") || bare.ends_with("operator<");
    if (c == '<' && (depth > 0 || !is_operator)) ++depth;
    if (depth == 0) bare += c;
    if (c == '>' && depth > 0) --depth;
  }
  return bare;
}

/// Levenshtein distance.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (c == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

/// The candidate most like `name`, whole or without its qualifier; empty if there are none.
inline std::string nearest(std::string_view name, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_compared = 256;
  const std::string wanted = lowercase(name.substr(0, longest_compared));
  std::string best;
  std::size_t least = std::string::npos;
  for (const std::string& candidate : candidates) {
    const std::string whole = lowercase(candidate);
    const std::string last = whole.substr(whole.find_last_of(":.") + 1);
    const std::size_t distance =
        std::min(edit_distance(wanted, whole), edit_distance(wanted, last));
    if (distance < least) {
      least = distance;
      best = candidate;
    }
  }
  return best;
}

/// "; did you mean 'x'?", or nothing if there are no candidates.
inline std::string suggestion(std::string_view name, const std::vector<std::string>& candidates) {
  const std::string best = nearest(name, candidates);
  return best.empty() ? "" : "; did you mean '" + best + "'?";
}

}  // namespace ec::detail
