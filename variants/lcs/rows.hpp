// Rows of the table whose cell (i, j) is the length of a longest common subsequence of the first i
// bytes of a and the first j of b.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ec::lib::detail {

/// From one cell to the next a row rises by one or not at all, so it takes a bit for each.
struct table_row {
  /// A clear bit is a rise.
  std::vector<std::uint64_t> level;

  [[nodiscard]] bool rises_at(std::size_t j) const { return (level[j / 64] >> (j % 64) & 1) == 0; }
};

/// Backward reads both strings from their ends.
enum class direction : std::uint8_t { forward, backward };

table_row last_row_by_cells(std::string_view a, std::string_view b, direction way);

table_row last_row_by_words(std::string_view a, std::string_view b, direction way);

/// If the whole table is small, appends a longest subsequence to `found` and returns true.
bool trace_if_short(std::string_view a, std::string_view b, std::string& found);

}  // namespace ec::lib::detail
