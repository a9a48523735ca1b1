#include "table.hpp"

#include <cmath>

#include "base/files/words.hpp"

namespace kmeans {
namespace {

using namespace ec::detail::files;
using ec::detail::shown;

/// Or a date, an amount of money, or a number with marks that are not understood.
bool is_meant_as_number(std::string_view text) {
  return is_numeral(text) ||
         (text.find_first_of("0123456789") != std::string_view::npos && !has_letter(text));
}

std::size_t width_of(const sheet& read) {
  std::size_t width = 0;
  for (const record& row : read.csv.records) width = std::max(width, row.width());
  return width;
}

columns with_numbers(sheet& read) {
  columns found;
  for (std::size_t column = 0, width = width_of(read); column < width; ++column) {
    if (std::ranges::any_of(read.csv.records,
                            [&](const record& row) { return is_meant_as_number(row[column]); })) {
      found.push_back(column);
    } else {
      read.notes += read.file + ": column " + shown(read.name_of(column)) +
                    " has no numbers, and is left out\n";
    }
  }
  return found;
}

std::size_t column_named(const std::string& name, const sheet& read) {
  columns same;
  columns alike;
  for (std::size_t column = 0, width = width_of(read); column < width; ++column) {
    if (read.name_of(column) == name) same.push_back(column);
    if (words_in(read.name_of(column)) == words_in(name)) alike.push_back(column);
  }
  const columns& found = same.empty() ? alike : same;
  if (found.empty()) throw std::runtime_error(read.file + ": there is no column " + shown(name));
  if (found.size() > 1) read.fail(read.header, "two columns are named " + shown(name));
  return found[0];
}

void check_widths(const sheet& read, bool reads_every_column) {
  const std::vector<record>& rows = read.csv.records;
  const bool has_header = !read.header.fields.empty();
  if (rows.empty() || (!has_header && reads_every_column)) return;
  const record& model =
      has_header ? read.header : *std::ranges::min_element(rows, {}, &record::width);
  // A number that has moved into a column of text will be noticed, if that is read.
  const auto spills_number = [&](const record& row) {
    return row.width() > model.fields.size() &&
           std::any_of(&row.fields[model.fields.size()], std::to_address(row.fields.end()),
                       is_numeral);
  };
  const auto spilling = std::ranges::find_if(rows, spills_number);
  const record* shifted = spilling != rows.end()              ? &*spilling
                          : reads_every_column || !has_header ? nullptr
                                                              : first_shifted(rows, model);
  if (shifted == nullptr) return;
  read.fail(*shifted, "it has more fields than line " + std::to_string(model.line) +
                          "; put quotes around any that has a '" + read.csv.separator +
                          "', or give another --separator or --header");
}

void notice_numbers(sheet& read, const columns& numeric) {
  for (const record& row : read.csv.records) {
    for (const std::size_t column : numeric) read.csv.numerals.notice(row[column], row.line);
  }
}

std::vector<long double> values_in(const sheet& read, std::size_t column) {
  std::vector<long double> values;
  for (const record& row : read.csv.records) {
    values.push_back(read.value(row, column));
    if (!std::isnan(values.back())) continue;
    const std::string line = std::to_string(row.line);
    if (!has_number(row)) {
      read.fail(row, "this line has no numbers; leave it out with --skip " + line +
                         ", or give --header " + line + " if it names the columns");
    }
    read.fail(row, column,
              "is not a plain number; mend it, leave it out with --skip " + line +
                  ", or choose other columns with --columns");
  }
  return values;
}

}  // namespace

table read_table(const request& given) {
  sheet read{given.file, read_csv(given.file, 1024, given.format)};
  const std::vector<record>& rows = read.csv.records;
  const auto check_for_numbers = [&] {
    if (std::ranges::any_of(rows, has_number)) return;
    const bool is_undivided = rows.size() > 1 && width_of(read) == 1;
    throw std::runtime_error(given.file + ": there are no numbers in it" +
                             (is_undivided ? "; if it has several columns, give --separator" : ""));
  };
  check_for_numbers();
  take_headings(read, given.format.header);
  check_widths(read, given.columns.empty());

  columns chosen;
  for (const std::string& name : given.columns) chosen.push_back(column_named(name, read));
  const columns summed = chosen.empty() ? mostly_numeric(rows) : chosen;
  notice_numbers(read, summed);
  take_totals(read, summed, given.totals);
  check_for_numbers();
  if (chosen.empty()) chosen = with_numbers(read);

  table made;
  for (const record& row : rows) made.lines.push_back(row.line);
  // Each column is read before the table is made, since one long line can make it huge.
  std::vector<std::vector<long double>> values;
  for (const std::size_t column : chosen) values.push_back(values_in(read, column));
  made.values.resize(rows.size() * chosen.size());
  for (std::size_t c = 0; c < chosen.size(); ++c) {
    // Values that are so close lose nothing by the subtraction.
    const auto [least, most] = std::ranges::minmax(values[c]);
    const bool is_narrow = most - least < std::min(std::abs(least), std::abs(most)) / 1000;
    made.names.push_back(read.name_of(chosen[c]));
    made.origins.push_back(is_narrow ? least : 0);
    for (std::size_t i = 0; i < rows.size(); ++i)
      made.values[(i * chosen.size()) + c] = static_cast<double>(values[c][i] - made.origins[c]);
  }
  made.notes = std::move(read.notes);
  return made;
}

}  // namespace kmeans
