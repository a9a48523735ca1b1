#include "sheet.hpp"

#include <cmath>

namespace kmeans {

using ec::detail::number_in;
using ec::detail::files::is_numeral;

long double sheet::value(const record& row, std::size_t column) const try {
  if (!is_numeral(row[column])) return NAN;
  const std::string plain = csv.numerals.plain(row[column]);
  // A double is much quicker to read, and holds 15 digits.
  std::optional<long double> read = number_in<double>(plain);
  if (plain.size() > 15) read = number_in<long double>(plain);
  // So that sums of squares stay finite.
  if (!read || std::abs(*read) > 1e100) fail(row, column, "is not within 1e100 of zero");
  return *read;
} catch (const std::invalid_argument& failure) {
  fail(row, column, failure.what());
}

bool has_number(const record& row) { return std::ranges::any_of(row.fields, is_numeral); }

columns mostly_numeric(const std::vector<record>& rows) {
  std::vector<std::size_t> counts;
  std::size_t with_numbers = 0;
  for (const record& row : rows) {
    counts.resize(std::max(counts.size(), row.fields.size()));
    for (std::size_t i = 0; i < row.fields.size(); ++i) counts[i] += is_numeral(row[i]) ? 1 : 0;
    with_numbers += has_number(row) ? 1 : 0;
  }
  columns found;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (2 * counts[i] > with_numbers) found.push_back(i);
  }
  return found;
}

}  // namespace kmeans
