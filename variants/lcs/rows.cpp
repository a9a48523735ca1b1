#include "variants/lcs/rows.hpp"

#include <algorithm>
#include <array>

namespace ec::lib::detail {
namespace {

unsigned char byte_at(std::string_view text, std::size_t i, direction way) {
  return static_cast<unsigned char>(text[way == direction::forward ? i : text.size() - 1 - i]);
}

/// Neighbouring columns of a row: as many as stay in registers.
constexpr std::size_t strip_words = 4;
constexpr std::size_t strip_columns = 64 * strip_words;
using strip = std::array<std::uint64_t, strip_words>;
constexpr strip all_level{~0ULL, ~0ULL, ~0ULL, ~0ULL};

/// For each byte, the columns of a strip that have it.
using match_masks = std::array<strip, 256>;

/// Doing this a second time undoes it, which is quicker than clearing all the masks.
void toggle(match_masks& masks, std::string_view b, std::size_t first, direction way) {
  for (std::size_t j = 0; j < std::min(strip_columns, b.size() - first); ++j) {
    masks[byte_at(b, first + j, way)][j / 64] ^= std::uint64_t{1} << (j % 64);
  }
}

/// The next row, by the addition of Crochemore, Iliopoulos, Pinzon and Reid: each carry moves a
/// rise back to the first match before it. Returns the carry into the next strip.
std::uint64_t step(strip& row, const strip& matches, std::uint64_t carry) {
  for (std::size_t w = 0; w < strip_words; ++w) {
    const std::uint64_t matched = row[w] & matches[w];
    std::uint64_t sum = 0;
    const bool first = __builtin_add_overflow(row[w], matched, &sum);
    const bool second = __builtin_add_overflow(sum, carry, &sum);
    carry = std::uint64_t{first} + std::uint64_t{second};
    row[w] = sum | (row[w] ^ matched);
  }
  return carry;
}

}  // namespace

table_row last_row_by_cells(std::string_view a, std::string_view b, direction way) {
  table_row row{std::vector<std::uint64_t>((b.size() + 63) / 64, ~0ULL)};
  for (std::size_t i = 0; i < a.size(); ++i) {
    std::size_t diagonal = 0;
    std::size_t left = 0;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const bool rose = row.rises_at(j);
      const std::size_t above = diagonal + (rose ? 1 : 0);
      const std::size_t here =
          byte_at(a, i, way) == byte_at(b, j, way) ? diagonal + 1 : std::max(above, left);
      row.level[j / 64] ^= std::uint64_t{rose != (here > left)} << (j % 64);
      diagonal = above;
      left = here;
    }
  }
  return row;
}

table_row last_row_by_words(std::string_view a, std::string_view b, direction way) {
  table_row row;
  row.level.reserve((b.size() + strip_columns) / 64);
  match_masks masks{};
  std::vector<std::uint8_t> carries(a.size());
  for (std::size_t first = 0; first < b.size(); first += strip_columns) {
    toggle(masks, b, first, way);
    strip columns = all_level;
    std::uint8_t* carry = carries.data();
    for (std::size_t i = 0; i < a.size(); ++i, ++carry) {
      *carry = static_cast<std::uint8_t>(step(columns, masks[byte_at(a, i, way)], *carry));
    }
    for (const std::uint64_t word : columns) row.level.push_back(word);
    toggle(masks, b, first, way);
  }
  return row;
}

// The table is made backward, so that tracing it gives the bytes in order.
bool trace_if_short(std::string_view a, std::string_view b, std::string& found) {
  constexpr std::size_t most_rows = 512;
  if (a.size() > most_rows || b.size() > strip_columns) return false;
  match_masks masks{};
  toggle(masks, b, 0, direction::backward);
  std::array<strip, most_rows> rows;
  strip columns = all_level;
  for (std::size_t i = 0; i < a.size(); ++i) {
    step(columns, masks[byte_at(a, i, direction::backward)], 0);
    rows[i] = columns;
  }
  for (std::size_t i = a.size(), j = b.size(); i != 0 && j != 0;) {
    const char byte = a[a.size() - i];
    const bool matches = byte == b[b.size() - j];
    const bool is_level = (rows[i - 1][(j - 1) / 64] >> ((j - 1) % 64) & 1) != 0;
    if (matches) found += byte;
    i -= matches || !is_level ? 1 : 0;
    j -= matches || is_level ? 1 : 0;
  }
  return true;
}

}  // namespace ec::lib::detail
