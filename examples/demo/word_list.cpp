#include "word_list.hpp"

#include <set>
#include <stdexcept>

#include "base/files/numerals.hpp"
#include "base/files/table_text.hpp"
#include "base/files/words.hpp"
#include "base/text.hpp"

namespace demo {
namespace {

using namespace ec::detail;
using files::is_numeral;

constexpr std::size_t none = std::string_view::npos;

/// What is in quotes is one word, and keeps them.
template <class Visit>
void divide(const word& line, std::string_view breaks, const Visit& visit) {
  const std::string_view text = line.text;
  const auto is_break = [&](char c) { return std::ranges::count(breaks, c) != 0; };
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ' ' || text[at] == '\t' || is_break(text[at])) continue;
    std::size_t end = text[at] == '"' ? std::min(text.find('"', at + 1), text.size()) : at;
    while (end < text.size() && !is_break(text[end])) ++end;
    visit(word{trim(text.substr(at, end - at)), line.line, line.column + at});
    at = end;
  }
}

std::string_view unquoted(std::string_view text) {
  const bool is_quoted = text.size() > 1 && text.starts_with('"') && text.ends_with('"');
  return is_quoted ? trim(text.substr(1, text.size() - 2)) : text;
}

std::vector<std::string_view> words_of(const word& line) {
  std::vector<std::string_view> all;
  divide(line, " \t,;|", [&](const word& each) { all.push_back(unquoted(each.text)); });
  return all;
}

/// It starts with a word, and not with something that was meant as a number.
bool is_heading(const std::vector<std::string_view>& words) {
  const std::string_view first = words[0];
  if (number_in<double>(first) || (first.starts_with('#') && first.size() > 1)) return false;
  if (files::words_in(first).empty()) return std::ranges::none_of(words, is_numeral);
  return files::has_letter(first.substr(0, first.find_first_of("0123456789")));
}

/// As in "1,000" or "1,050".
bool has_padded_group(std::string_view text) {
  for (auto at = text.find(",0"); at != none; at = text.find(",0", at + 1)) {
    if (std::min(text.find_first_not_of("0123456789", at + 1), text.size()) == at + 4) return true;
  }
  return false;
}

bool is_year(std::string_view text) {
  const auto value = number_in<int>(text);
  return value && *value >= 1800 && *value <= 2200;
}

}  // namespace

word_list::word_list(const std::string& file, const files::table_format& format)
    : file_(file), format_(format), text_(format.without_skipped(files::read_text(file, 1024))) {
  if (format.header) first_line_ = *format.header + 1;
  if (!format.header) pass_headings();
  // A comma beside a blank is part of no number, so it separates as surely as the others.
  const char sure = format.separator.value_or(' ') == ' ' ? ';' : *format.separator;
  for (auto at = text_.find(','); at != none; at = text_.find(',', at + 1)) {
    const bool is_before_blank = trim({&text_[at + 1], 1}).empty();
    if (is_before_blank || (at > 0 && text_[at - 1] == ' ')) text_[at] = sure;
  }
  if (format.separator) {
    breaks_ = format.separator == ' ' ? " \t;" : std::string(1, *format.separator);
  } else {
    check_blanks();
    breaks_ = commas_separate() ? " \t;," : " \t;";
  }
  if (!format.header) check_for_years();
}

void word_list::for_each_line(const std::function<void(const word&)>& visit) const {
  std::string_view rest = text_;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    // Not any '#': a spreadsheet's #N/A must not vanish.
    if (number >= first_line_ && line != "#") visit({line.substr(0, line.find("# ")), number, 1});
  }
}

void word_list::for_each(const std::function<void(const word&)>& visit) const {
  for_each_line([&](const word& line) {
    divide(line, breaks_, [&](word each) {
      each.text = unquoted(each.text);
      if (!each.text.empty()) visit(each);
    });
  });
}

void word_list::pass_headings() {
  bool has_started = false;
  for_each_line([&](const word& line) {
    if (has_started) return;
    const std::vector<std::string_view> words = words_of(line);
    if (words.empty()) return;
    has_started = !is_heading(words);
    if (has_started) return;
    const bool is_numbered_title = words.size() == 2 && line.text.find_first_of(",;\t") == none &&
                                   (headings_.empty() || is_year(words[1]));
    if (words.size() > 1 && !is_numbered_title &&
        std::all_of(words.begin() + 1, words.end(), is_numeral)) {
      fail(line,
           "could be a heading, or have numbers to sort; take out its first word, or give "
           "--header " +
               digits_of(line.line));
    }
    headings_ += about(line, "is taken for a heading\n");
    heading_has_columns_ = line.text.find(',') != none && line.text.find(", ") == none &&
                           line.text.find_first_of(";\t") == none;
    first_line_ = line.line + 1;
  });
}

void word_list::check_for_years() const {
  std::vector<word> years;
  bool is_data = false;
  std::size_t last_line = 0;
  for_each([&](const word& each) {
    last_line = each.line;
    if (is_data) return;
    const bool is_on_top = years.empty() || each.line == years[0].line;
    is_data = is_year(each.text) != is_on_top;
    if (is_on_top) years.push_back(each);
  });
  if (is_data || years.size() < 2 || last_line == years[0].line) return;
  fail(years[0], "starts a line of years, which could be a heading; give --header " +
                     digits_of(years[0].line) + " if it is, or else --header " +
                     digits_of(years[0].line - 1));
}

/// "1 200" could be two numbers or one. It is taken for two only if the file has a blank that
/// cannot mark thousands, as in "1 22", or would otherwise be a list of one.
void word_list::check_blanks() const {
  std::optional<word> doubtful;
  bool blanks_separate = false;
  std::size_t cells = 0;
  if (text_.find(' ') == none) return;
  for_each_line([&](const word& line) {
    if (blanks_separate) return;
    divide(line, "\t;", [&](const word& cell) {
      ++cells;
      if (cell.text.starts_with('"') || cell.text.find(' ') == none) return;
      blanks_separate = blanks_separate || !is_numeral(cell.text);
      doubtful = doubtful.value_or(cell);
    });
  });
  if (!doubtful || blanks_separate || cells == 1) return;
  fail(*doubtful,
       "could be one number or several; give --separator ' ' for several, or --separator ';' and "
       "--decimal point or comma for one");
}

/// Likewise "1,5". The evidence for two is a comma that cannot be part of a number, as in "1,22,3"
/// or "1.5,2", or a heading with columns. A few slips of the pen are none.
bool word_list::commas_separate() const {
  std::optional<word> doubtful;
  std::size_t doubts = 0;
  std::size_t proofs = 0;
  std::set<std::ptrdiff_t> widths;
  // Nobody writes the list 1, 0 as "1,000", or divides a line in two ways.
  bool is_unlike_a_list = false;
  if (text_.find(',') == none) return false;
  for_each_line([&](const word& line) {
    divide(line, " \t;", [&](const word& each) {
      const auto commas = std::ranges::count(each.text, ',');
      const auto quotes = std::ranges::count(each.text, '"');
      if (commas == 0 || (quotes == 2 && each.text != unquoted(each.text))) return;
      if (quotes == 0) widths.insert(commas);
      const bool is_padded = quotes == 0 && has_padded_group(each.text);
      if (!is_padded && !is_numeral(each.text)) {
        ++proofs;
        return;
      }
      ++doubts;
      doubtful = doubtful.value_or(each);
      const bool is_alone =
          trim(line.text.substr(0, line.text.find_last_not_of("; \t") + 1)) == each.text;
      is_unlike_a_list = is_unlike_a_list || !is_alone || is_padded;
    });
  });
  if (!doubtful) return proofs > 0;
  if (format_.decimal) return false;
  const bool is_table = widths.size() == 1 && (proofs > 0 || heading_has_columns_);
  if (!is_unlike_a_list && (is_table || proofs >= doubts)) return true;
  fail(*doubtful,
       "could be one number or several; give --decimal point or --decimal comma for one, or "
       "--separator , for several");
}

std::string word_list::about(const word& which, const std::string& remark) const {
  return file_ + ":" + digits_of(which.line) + ":" + digits_of(which.column) + ": " +
         shown(which.text) + " " + remark;
}

void word_list::fail(const word& which, const std::string& problem) const {
  throw std::runtime_error(about(which, problem));
}

}  // namespace demo
