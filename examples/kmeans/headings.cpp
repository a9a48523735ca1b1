// Finding where the points of a table start.
#include <cmath>
#include <functional>
#include <span>

#include "base/files/words.hpp"
#include "sheet.hpp"

namespace kmeans {
namespace {

using ec::detail::files::is_numeral;
using rows = std::span<const record>;
using numbers = std::vector<double>;

/// Good enough to compare, before the decimal mark is known.
double roughly(std::string_view cell) {
  std::string text(cell);
  std::ranges::replace(text, ',', '.');
  return ec::detail::number_in<double>(text).value_or(NAN);
}

bool are_whole(const numbers& all) {
  return std::ranges::all_of(all, [](double value) { return value == std::floor(value); });
}

bool is_ordered(const numbers& all) {
  const auto all_are = [&](auto order) {
    return std::ranges::adjacent_find(all, std::not_fn(order)) == all.end();
  };
  return all.size() > 1 && (all_are(std::less()) || all_are(std::greater()));
}

bool is_evenly_spaced(const numbers& all) {
  const auto is_uneven = [&](double a, double b) {
    return std::abs(((b - a) / (all[1] - all[0])) - 1) > 1e-6;
  };
  return all.size() > 2 && is_ordered(all) &&
         std::ranges::adjacent_find(all, is_uneven) == all.end();
}

/// Such as 2021, 202112 or 20211231, in order.
bool are_dates(const numbers& all) {
  const auto is_date = [](double value) {
    const double year = value / (value > 1e7 ? 1e4 : value > 1e5 ? 100 : 1);
    return year >= 1800 && year <= 2200;
  };
  return (all.size() == 1 || is_ordered(all)) && are_whole(all) &&
         std::ranges::all_of(all, is_date);
}

/// Whether a row with numbers may be naming the columns of the rows below it.
class comparison {
 public:
  comparison(const record& row, rows below, const columns& numeric) : row_(row), below_(below) {
    std::ranges::copy_if(numeric, back_inserter(compared_),
                         [&](std::size_t column) { return is_numeral(row[column]); });
    own_ = numbers_of(row);
  }

  [[nodiscard]] bool is_surely_header() const {
    return own_.size() > 1 && are_dates(own_) && count_below(are_dates) == 0 &&
           (std::abs(own_[1] - own_[0]) == 1 || is_evenly_spaced(own_) || stands_apart());
  }

  /// Numbers that name columns are codes, which are whole, or else in order.
  [[nodiscard]] bool may_be_header() const {
    if (own_.empty() || below_.empty()) return false;
    if (unusually(are_dates) || unusually(is_evenly_spaced)) return true;
    if (has_odd_label()) return is_ordered(own_) || are_whole(own_);
    return below_.size() > 1 && is_ordered(own_) &&
           (stands_apart() || (are_whole(own_) && count_below(are_whole) == 0));
  }

  /// Each of its numbers is far from the rest of its column, beside the range of those.
  [[nodiscard]] bool stands_apart() const {
    return std::ranges::all_of(compared_, [&](std::size_t column) {
      double least = INFINITY;
      double most = -least;
      for (const record& each : below_) {
        least = std::fmin(least, roughly(each[column]));
        most = std::fmax(most, roughly(each[column]));
      }
      const double own = roughly(row_[column]);
      return std::max(least - own, own - most) > 4 * (most - least);
    });
  }

 private:
  [[nodiscard]] numbers numbers_of(const record& row) const {
    numbers all;
    for (const std::size_t column : compared_) all.push_back(roughly(row[column]));
    return all;
  }

  [[nodiscard]] std::ptrdiff_t count_below(bool (*is_so)(const numbers&)) const {
    return std::ranges::count_if(below_,
                                 [&](const record& each) { return is_so(numbers_of(each)); });
  }

  [[nodiscard]] bool unusually(bool (*is_so)(const numbers&)) const {
    return is_so(own_) && 2 * count_below(is_so) < std::ssize(below_);
  }

  /// It starts with text that is unlike that below: not a class that recurs, nor one of a series
  /// such as "p1" and "p2", or "DE" and "FR".
  [[nodiscard]] bool has_odd_label() const {
    const auto stem = [](const record& row) {
      return row[0].substr(0, row[0].find_first_of("0123456789"));
    };
    const auto is_as_long = [&](const record& row) { return row[0].size() == row_[0].size(); };
    return !is_numeral(row_[0]) && std::ranges::count(below_, stem(row_), stem) == 0 &&
           !std::ranges::all_of(below_, is_as_long);
  }

  const record& row_;
  rows below_;
  columns compared_;
  numbers own_;
};

class search {
 public:
  explicit search(sheet& in)
      : in_(in), all_(in.csv.records), numeric_(mostly_numeric(in.csv.records)) {}

  /// Null if there is none.
  const record* header() {
    const auto first = std::ranges::find_if(all_, [&](const record& row) {
      return has_number(row) && std::ranges::all_of(numeric_, [&](std::size_t column) {
               return is_numeral(row[column]);
             });
    });
    const rows points(first == all_.end() ? std::ranges::find_if(all_, has_number) : first,
                      all_.end());
    const record* above = fullest({all_.begin(), points.begin()}, points);
    if (above != nullptr && has_number(*above)) {
      if (!comparison(*above, points, numeric_).is_surely_header()) refuse(*above);
      return above;
    }
    const comparison top(points[0], points.subspan(1), numeric_);
    if (above != nullptr && names_in(*above) == std::ssize(numeric_)) {
      if (top.is_surely_header() && top.stands_apart()) refuse(points[0], above->line);
      return above;
    }
    if (top.is_surely_header()) {
      in_.note(points[0], "these dates are taken for the names of the columns");
      return points.data();
    }
    if (top.may_be_header()) refuse(points[0], above != nullptr ? above->line : 0);
    if (above == nullptr) {
      in_.note(points[0],
               "this line is taken for a point; if it names the columns, give --header " +
                   std::to_string(points[0].line));
    }
    return above;
  }

  /// It has no number, and no sign of a missing one.
  [[nodiscard]] bool has_units(const record& row) const {
    const auto is_unit = [&](std::size_t column) {
      std::string word;
      for (const std::string& part : ec::detail::files::words_in(row[column])) word += part;
      return !row[column].empty() && (row[column] != "-" || row[0].empty()) &&
             !row[column].starts_with('#') && word != "na" && word != "nan" && word != "null";
    };
    return !has_number(row) && std::ranges::any_of(numeric_, is_unit);
  }

 private:
  [[nodiscard]] std::ptrdiff_t names_in(const record& row) const {
    return std::ranges::count_if(numeric_, [&](std::size_t column) {
      return !row[column].empty() && !is_numeral(row[column]);
    });
  }

  /// Null if they are only titles.
  [[nodiscard]] const record* fullest(rows above, rows points) const {
    const auto found = std::ranges::max_element(above, {}, [&](const record& row) {
      return std::pair(names_in(row), std::ssize(row.fields) - std::ranges::count(row.fields, ""));
    });
    if (found == above.end()) return nullptr;
    // A single name above 1,5 and 2,25 may well be that of a single column.
    const bool may_be_one_column =
        in_.csv.separator == ',' && std::ranges::all_of(points, [](const record& row) {
          return row.width() <= 2 &&
                 is_numeral(row.width() == 1 ? row.fields[0] : row.fields[0] + "," + row.fields[1]);
        });
    const bool is_title = found->width() == 1 && points[0].width() > 1 && !may_be_one_column;
    return is_title ? nullptr : &*found;
  }

  [[noreturn]] void refuse(const record& row, std::size_t otherwise = 0) const {
    in_.fail(row, "this line could be a point, or name the columns; give --header " +
                      std::to_string(row.line) + " if it names them, or else --header " +
                      std::to_string(otherwise));
  }

  sheet& in_;
  rows all_;
  columns numeric_;
};

}  // namespace

void take_headings(sheet& from, std::optional<std::size_t> line) {
  std::vector<record>& all = from.csv.records;
  search among(from);
  if (!line) {
    if (const record* found = among.header()) from.header = *found;
  } else if (*line != 0) {
    const auto found = std::ranges::find(all, *line, &record::line);
    if (found == all.end()) from.fail({*line, {}}, "no row starts here, so --header is wrong");
    from.header = *found;
  }
  const std::size_t header = from.header.line;
  const auto first = std::ranges::find_if(all, [&](const record& row) {
    return header == 0 ? has_number(row) : row.line > header && !among.has_units(row);
  });
  for (const record& row : rows(all.begin(), first)) {
    if (row.line == header) continue;
    from.note(row, has_number(row) ? "this line is above the names of the columns, and is left out"
                                   : "this line has no numbers, and is left out");
  }
  all.erase(all.begin(), first);
  // As where files have been joined.
  std::erase_if(all, [&](const record& row) {
    const bool repeats = row.fields == from.header.fields;
    if (repeats) from.note(row, "this line repeats the names of the columns, and is left out");
    return repeats;
  });
}

}  // namespace kmeans
