// Splitting a file into records, by libcsv.
#pragma once

#include <string>
#include <vector>

namespace kmeans {

struct record {
  std::size_t line;
  std::vector<std::string> fields;
};

struct csv_file {
  char separator;
  /// Those that are not blank.
  std::vector<record> records;
};

/// UTF-8, or UTF-16 with its mark, and up to 1 GiB. Throws `std::runtime_error`.
csv_file read_csv(const std::string& file);

}  // namespace kmeans
