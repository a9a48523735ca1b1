// A CSV file on its way to being a table of points.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "base/files/csv.hpp"
#include "base/text.hpp"

namespace kmeans {

using ec::detail::files::record;

struct sheet {
  std::string file;
  /// Whatever is found to be no point is taken out of its records.
  ec::detail::files::csv_file csv;
  /// Without fields if there is none.
  record header{};
  std::string notes{};

  [[nodiscard]] std::string name_of(std::size_t column) const {
    return header[column].empty() ? std::to_string(column + 1) : std::string(header[column]);
  }

  /// NaN if the cell has no number. Throws if it has one that is in doubt.
  [[nodiscard]] long double value(const record& row, std::size_t column) const;

  void note(const record& about, const std::string& remark) {
    notes += place(about) + remark + "\n";
  }

  [[noreturn]] void fail(const record& row, const std::string& problem) const {
    throw std::runtime_error(place(row) + problem);
  }

  [[noreturn]] void fail(const record& row, std::size_t column, const std::string& problem) const {
    using ec::detail::shown;
    fail(row, shown(row[column]) + " in column " + shown(name_of(column)) + " " + problem);
  }

  [[nodiscard]] std::string place(const record& row) const {
    return file + ":" + std::to_string(row.line) + ": ";
  }
};

using columns = std::vector<std::size_t>;

bool has_number(const record& row);

/// Those that have a number in most of the rows that have any.
columns mostly_numeric(const std::vector<record>& rows);

/// Takes out the header, titles and units. `line` is the header's if it is known, or 0 for none.
void take_headings(sheet& from, std::optional<std::size_t> line);

enum class doubtful_totals : std::uint8_t { refuse, keep, drop };

/// Takes out the rows that are both named as sums or means and add up, wherever they are. A row
/// that is only one of the two is doubtful.
void take_totals(sheet& from, const columns& numeric, doubtful_totals doubtful);

}  // namespace kmeans
