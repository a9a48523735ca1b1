// Splitting a file into records, by libcsv.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/files/numerals.hpp"
#include "base/files/table_format.hpp"

namespace ec::detail::files {

struct record {
  std::size_t line;
  /// Trimmed.
  std::vector<std::string> fields;

  /// Empty past the last.
  [[nodiscard]] std::string_view operator[](std::size_t column) const {
    return column < fields.size() ? fields[column] : std::string_view();
  }
  /// The number of fields, less the empty ones at the end.
  [[nodiscard]] std::size_t width() const;
};

struct csv_file {
  char separator;
  /// Those that are not blank.
  std::vector<record> records;
  /// It has noticed none yet.
  numeral_reader numerals;
};

/// Its text is as `read_text` gives it. Throws `std::runtime_error`, with the line if quotes leave
/// in doubt where a record ends.
csv_file read_csv(const std::string& file, std::size_t most_mebibytes, const table_format& format);

/// The first row in which a stray separator, as in an unquoted 1,200, may have moved values out of
/// their columns; or null.
const record* first_shifted(std::span<const record> rows, const record& header);

}  // namespace ec::detail::files
