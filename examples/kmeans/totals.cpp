// Telling totals and subtotals from points, by their labels and by arithmetic.
#include <cmath>
#include <valarray>

#include "base/files/words.hpp"
#include "sheet.hpp"

namespace kmeans {
namespace {

namespace files = ec::detail::files;
using numbers = std::valarray<long double>;

/// What a row's text says of it.
struct label {
  /// "total loss" among the remarks; "Total Energies" or "North total" ahead of the numbers;
  /// "Subtotal:".
  enum { none, remark, part, whole } strength = none;
  bool is_mean = false;
  /// Such as "Max", which may as well be a name.
  bool is_other_statistic = false;
  std::string_view text{};
};

label label_of(const record& row, std::size_t first_numeric) {
  static constexpr std::string_view statistics[] = {"min",    "max",   "minimum", "maximum",
                                                    "median", "count", "std",     "stdev"};
  label best;
  for (std::size_t column = 0; column < row.fields.size(); ++column) {
    if (files::is_numeral(row[column])) continue;
    std::vector<std::string> words = files::words_in(row[column]);
    std::erase_if(words, [](const std::string& word) { return word == "grand" || word == "sub"; });
    if (words.size() == 1 && best.text.empty() && std::ranges::count(statistics, words[0]) != 0)
      best = {.is_other_statistic = true, .text = row[column]};
    if (std::ranges::none_of(words, files::names_a_total)) continue;
    const auto strength = words.size() == 1         ? label::whole
                          : column <= first_numeric ? label::part
                                                    : label::remark;
    if (strength > best.strength)
      best = {strength, std::ranges::any_of(words, files::names_a_mean), false, row[column]};
  }
  return best;
}

/// The sums of some rows.
struct run {
  numbers sums;
  std::size_t count = 0;

  void add(const numbers& row) {
    sums += row.apply([](long double value) { return std::isnan(value) ? 0 : value; });
    ++count;
  }
  run operator-(const run& earlier) const { return {sums - earlier.sums, count - earlier.count}; }
};

/// A row that is plainly named may be rounded, and have some columns that are no sums.
bool adds_up(const numbers& row, const label& said, const run& of) {
  const bool is_lenient = said.strength == label::whole;
  if (of.count < (said.strength >= label::part ? 1U : 2U)) return false;
  std::size_t filled = 0;
  std::size_t equal = 0;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const long double expected = of.sums[i] / (said.is_mean ? of.count : 1);
    filled += std::isnan(row[i]) ? 0 : 1;
    equal += std::abs(row[i] - expected) <= std::abs(expected) * (is_lenient ? 5e-3 : 1e-9) ? 1 : 0;
  }
  return is_lenient ? 2 * equal > filled : equal > 0 && equal == filled;
}

class search {
 public:
  search(sheet& in, const columns& numeric) : in_(in), numeric_(numeric) {
    for (const record& row : rows_) labels_.push_back(label_of(row, std::ranges::min(numeric)));
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (labels_[i].strength < label::part) unlabelled_.add(numbers_of(i));
    }
  }

  /// Ask of each row in turn.
  bool is_total(std::size_t i, doubtful_totals doubtful) {
    const numbers row = numbers_of(i);
    bool is_total = is_surely_total(i, row);
    if (const std::string doubt = is_total ? "" : doubt_of(i, row); !doubt.empty()) {
      if (doubtful == doubtful_totals::refuse) {
        in_.fail(rows_[i], doubt +
                               "; give --totals drop to leave such lines out, or --totals keep "
                               "if they are points");
      }
      is_total = doubtful == doubtful_totals::drop;
    }
    if (is_total) {
      starts_.push_back(kept_);
      largest_ = 0;
    } else {
      kept_.add(row);
      for (std::size_t c = 0; c < row.size(); ++c)
        largest_[c] = std::fmax(largest_[c], std::abs(row[c]));
    }
    return is_total;
  }

 private:
  [[nodiscard]] numbers numbers_of(std::size_t i) const {
    numbers row(numeric_.size());
    for (std::size_t c = 0; c < row.size(); ++c) row[c] = in_.value(rows_[i], numeric_[c]);
    return row;
  }

  bool is_surely_total(std::size_t i, const numbers& row) {
    const label& said = labels_[i];
    if (said.strength == label::none) return false;
    if (said.strength == label::whole && std::isnan(row.sum())) return true;
    if (adds_up(row, said, kept_) || adds_up(row, said, unlabelled_)) return true;
    for (std::size_t level = starts_.size(); level-- > 0;) {
      if (!adds_up(row, said, kept_ - starts_[level])) continue;
      starts_.resize(level + 1);
      return true;
    }
    // It may stand above its rows.
    run below = nothing_;
    for (std::size_t j = i + 1; j < rows_.size() && labels_[j].strength < said.strength; ++j)
      below.add(numbers_of(j));
    return adds_up(row, said, below);
  }

  /// Empty if it is a point.
  [[nodiscard]] std::string doubt_of(std::size_t i, const numbers& row) const {
    const std::string text = ec::detail::shown(labels_[i].text);
    if (labels_[i].strength >= label::part)
      return text + " looks like a total, but the other lines do not add up to it";
    const auto is_named = [&](std::size_t j) {
      return j < labels_.size() &&
             (labels_[j].strength == label::whole || labels_[j].is_other_statistic);
    };
    if (labels_[i].is_other_statistic && (is_named(i - 1) || is_named(i + 1)))
      return text + " looks like a summary of the other lines";
    if (is_unnamed_sum(i, row, kept_ - starts_.back()) || is_unnamed_sum(i, row, kept_))
      return "this line is the sum of those above it, so it may be a total";
    run others = unlabelled_;
    others.sums -= row;
    if (i == 0 && --others.count > 2 && row.size() > 1 && adds_up(row, {}, others) &&
        std::abs(row).min() > 0) {
      return "this line is the sum of those below it, so it may be a total";
    }
    return "";
  }

  /// Small whole numbers add up by chance, and so does the third step of any ramp from zero.
  [[nodiscard]] bool is_unnamed_sum(std::size_t i, const numbers& row, const run& of) const {
    if (!adds_up(row, {}, of)) return false;
    const numbers bend = row - (2.L * numbers_of(i - 1)) + numbers_of(i - 2);
    if (std::abs(bend).max() <= 1e-9 * std::abs(row).max()) return false;
    const auto is_unlikely = [](long double value) {
      return std::abs(value) >= 100 || value != std::floor(value);
    };
    std::size_t larger = 0;
    for (std::size_t c = 0; c < row.size(); ++c) larger += std::abs(row[c]) > largest_[c] ? 1 : 0;
    const bool is_last = i + 1 == rows_.size();
    return larger >= (is_last ? 1 : 2) && (of.count > 2 || rows_[i][0].empty() ||
                                           rows_[i][0].size() > rows_[i - 1][0].size() + 2 ||
                                           std::ranges::any_of(row, is_unlikely));
  }

  const sheet& in_;
  const std::vector<record>& rows_ = in_.csv.records;
  const columns& numeric_;
  const run nothing_{numbers(numeric_.size())};
  std::vector<label> labels_;
  run unlabelled_ = nothing_;
  /// The points so far; what they were wherever a group may have started; and the largest since.
  run kept_ = nothing_;
  std::vector<run> starts_{nothing_};
  numbers largest_ = nothing_.sums;
};

}  // namespace

void take_totals(sheet& from, const columns& numeric, doubtful_totals doubtful) {
  if (numeric.empty()) return;
  search among(from, numeric);
  std::vector<record>& rows = from.csv.records;
  std::vector<std::size_t> lines;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!among.is_total(i, doubtful)) continue;
    from.note(rows[i], "this line is taken for a total, and left out");
    lines.push_back(rows[i].line);
  }
  std::erase_if(rows,
                [&](const record& row) { return std::ranges::binary_search(lines, row.line); });
}

}  // namespace kmeans
