// The numeric columns of a CSV file, as people save them. See docs/tables.md.
#pragma once

#include <string>
#include <vector>

#include "sheet.hpp"

namespace kmeans {

struct request {
  std::string file;
  ec::detail::files::table_format format;
  /// By default, each that has a number.
  std::vector<std::string> columns;
  doubtful_totals totals = doubtful_totals::refuse;
};

struct table {
  std::vector<std::string> names;
  /// What has been taken from each column, so that values such as timestamps keep their last
  /// digits.
  std::vector<long double> origins;
  /// Row after row.
  std::vector<double> values;
  /// For each row, the line on which it starts.
  std::vector<std::size_t> lines;
  /// A line for each thing that was left out.
  std::string notes;
};

/// Throws `std::runtime_error`, with the file, line and column.
table read_table(const request& given);

}  // namespace kmeans
