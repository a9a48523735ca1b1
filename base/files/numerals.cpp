#include "base/files/numerals.hpp"

#include <stdexcept>

#include "base/text.hpp"

namespace ec::detail::files {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Such as -12.5, which nearly all are. They need no closer look.
bool is_simple(std::string_view text) {
  std::size_t digits = 0;
  std::size_t points = 0;
  for (const char c : text) digits += is_digit(c) ? 1 : 0, points += c == '.' ? 1 : 0;
  return digits > 0 && points <= 1 && digits + points + (text[0] == '-' ? 1 : 0) == text.size();
}

bool take(std::string_view& text, std::string_view start) {
  const bool is_there = text.starts_with(start);
  if (is_there) text.remove_prefix(start.size());
  return is_there;
}

/// Returns how many.
std::size_t move_digits(std::string_view& from, std::string& to) {
  const auto count =
      static_cast<std::size_t>(std::ranges::find_if_not(from, is_digit) - from.begin());
  to += from.substr(0, count);
  from.remove_prefix(count);
  return count;
}

/// Returns whether its groups are in threes, or as in India's 12,34,567.
bool move_whole_part(std::string_view& from, std::string& to, char decimal) {
  const bool starts_with_zero = from.starts_with('0');
  std::string groups(1, static_cast<char>('0' + std::min<std::size_t>(move_digits(from, to), 4)));
  if (from.empty() || from[0] == decimal) return true;
  for (const std::string_view mark : {",", ".", " ", "'", "\u2019", "\u00a0", "\u202f", "\u2009"}) {
    if (!from.starts_with(mark)) continue;
    while (take(from, mark))
      groups += static_cast<char>('0' + std::min<std::size_t>(move_digits(from, to), 4));
    const bool in_threes = groups[0] < '4' && groups.find_first_not_of('3', 1) == std::string::npos;
    const bool in_twos = mark == "," && groups[0] < '3' && groups.back() == '3' &&
                         groups.find_first_not_of('2', 1) == groups.size() - 1;
    return groups[0] != '0' && !starts_with_zero && (in_threes || in_twos);
  }
  return true;
}

std::optional<std::string> read_by(char decimal, std::string_view text) {
  text = trim(text);
  std::string plain = take(text, "-") || take(text, "\u2212") ? "-" : "";
  if (plain.empty() && take(text, "+") && text.starts_with('-')) return std::nullopt;
  if (text.ends_with(',') || !move_whole_part(text, plain, decimal)) return std::nullopt;
  if (take(text, {&decimal, 1})) plain += '.';
  if (text.starts_with('.')) return std::nullopt;
  plain += text;
  // One that is out of range is a number all the same.
  double value = 0;
  const char* end = plain.data() + plain.size();
  if (plain.empty() || std::from_chars(plain.data(), end, value).ptr != end) return std::nullopt;
  return plain;
}

char other_than(char decimal) { return decimal == '.' ? ',' : '.'; }
std::string name_of(char decimal) { return decimal == '.' ? "point" : "comma"; }

}  // namespace

bool is_numeral(std::string_view text) {
  if (is_simple(text)) return true;
  if (text.empty() || (text[0] >= 'A' && text[0] <= 'z')) return false;
  return std::ranges::any_of(text, is_digit) && (read_by('.', text) || read_by(',', text));
}

void numeral_reader::notice(std::string_view text, std::size_t line) {
  if (decimal_ || std::ranges::all_of(text, [](char c) { return c != '.' && c != ','; })) return;
  const bool by_point = read_by('.', text).has_value();
  if (by_point == read_by(',', text).has_value()) return;
  decimal_ = by_point ? '.' : ',';
  deciding_line_ = line;
}

std::string numeral_reader::plain(std::string_view text) const {
  const char decimal = decimal_.value_or('.');
  if (decimal == '.' && (decimal_ || point_is_usual_) && is_simple(text)) return std::string(text);
  std::optional<std::string> read = read_by(decimal, text);
  if (!read) {
    if (!read_by(other_than(decimal), text)) throw std::invalid_argument("is not a plain number");
    throw std::invalid_argument("needs a decimal " + name_of(other_than(decimal)) + ", but " +
                                (deciding_line_ == 0
                                     ? "--decimal is "
                                     : "line " + digits_of(deciding_line_) + " needs a decimal ") +
                                name_of(decimal));
  }
  const auto has = [&](char mark) { return trim(text).find(mark) != std::string_view::npos; };
  if (has(' ') && decimal == '.' && (!decimal_ || deciding_line_ != 0)) {
    throw std::invalid_argument(
        "could be one number or several; give --decimal point or --decimal comma for one, or "
        "--separator ' ' for several");
  }
  if (!decimal_ && (has(',') || (has('.') && !point_is_usual_))) {
    throw std::invalid_argument("could be " + *read + " or " + read_by(',', text).value_or("") +
                                "; give --decimal point for the first, or --decimal comma");
  }
  return *std::move(read);
}

}  // namespace ec::detail::files
