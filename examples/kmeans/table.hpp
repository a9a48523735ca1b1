// The numeric columns of a CSV file, as people save them.
#pragma once

#include <string>
#include <vector>

namespace kmeans {

struct table {
  std::vector<std::string> names;
  /// Row after row.
  std::vector<float> values;
  /// For each row, the line on which it starts.
  std::vector<std::size_t> lines;
  /// A line for each thing that was left out.
  std::string notes;
};

/// Fields are separated by tabs, semicolons, bars or commas. The rows before the first that has a
/// number are headings, and the fullest of them names the columns. Totals at the end are left out.
/// With `wanted` empty, it takes each column that has a number. Throws `std::runtime_error`, with
/// the file, line and column.
table read_table(const std::string& file, const std::vector<std::string>& wanted);

}  // namespace kmeans
