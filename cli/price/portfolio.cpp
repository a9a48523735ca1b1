#include "cli/price/portfolio.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <span>

#include "base/files/csv.hpp"
#include "base/files/words.hpp"
#include "base/text.hpp"

namespace ec::cli {

using namespace detail;
namespace {

using namespace ec::pricing;

constexpr std::size_t most_positions = 100'000;
constexpr std::string_view numeric_columns[] = {"spot",  "strike", "maturity", "rate", "volatility",
                                                "v0",    "kappa",  "theta",    "xi",   "rho",
                                                "lower", "upper",  "accuracy"};

const std::vector<std::string> models{"black_scholes", "heston"};
const std::vector<std::string> payoffs{"european", "asian", "barrier", "double_barrier",
                                       "digital_double_barrier"};

/// "Black-Scholes" and "black_scholes" are one word.
std::string word_in(std::string_view text) {
  return fmt::to_string(fmt::join(files::words_in(text), ""));
}

bool names_columns(const files::record& row) {
  const auto has = [&](std::string_view word) {
    return int{std::ranges::count(row.fields, word, word_in) != 0};
  };
  return has("id") + has("model") + has("spot") > 1;
}

class reader {
 public:
  reader(const std::string& file, const files::table_format& format)
      : file_(file), csv_(files::read_csv(file, 64, format)) {
    // A title may stand above it.
    const auto header = format.header
                            ? std::ranges::find(csv_.records, *format.header, &files::record::line)
                            : std::ranges::find_if(csv_.records, names_columns);
    if (header == csv_.records.end())
      throw std::runtime_error(file +
                               ": no line names the columns: id, model, option, spot and so on");
    header_ = row_ = &*header;
    for (std::size_t column = 0; column < header->fields.size(); ++column)
      columns_.emplace(word_in(header->fields[column]), column);
    for (const files::record& above : std::span(csv_.records.begin(), header)) {
      row_ = &above;
      if (!format.header && is_one_of("model", models) && is_one_of("option", payoffs))
        fail(fmt::format("it is above the names of the columns; move it, or give --header {}",
                         header->line));
      leave_out("it is above the names of the columns");
    }
    for (files::record& below : std::span(header + 1, csv_.records.end())) {
      row_ = &below;
      if (below.fields == header->fields) continue;
      if (is_remark()) {
        leave_out("it has no model and no option");
        continue;
      }
      if (rows_.size() == most_positions)
        fail(fmt::format("there are over {} options", most_positions));
      for (const std::string_view column : numeric_columns)
        csv_.numerals.notice(bare_number(column), below.line);
      rows_.push_back(std::move(below));
    }
  }

  std::vector<position> read() {
    if (row_ = first_shifted(rows_, *header_); row_ != nullptr) {
      fail(fmt::format(
          "it has more fields than there are columns; put quotes around any that has a '{}'",
          csv_.separator));
    }
    std::vector<position> all;
    for (const files::record& row : rows_) {
      row_ = &row;
      all.push_back(read_row());
    }
    return all;
  }

 private:
  [[nodiscard]] bool is_one_of(std::string_view column,
                               const std::vector<std::string>& words) const {
    return index_of(text(column), words) < words.size();
  }

  static std::size_t index_of(const std::string& cell, const std::vector<std::string>& words) {
    auto found = std::ranges::find(words, cell);
    if (found == words.end()) found = std::ranges::find(words, word_in(cell), word_in);
    return static_cast<std::size_t>(found - words.begin());
  }

  /// Whether an option could be made of it, by mending a field or two.
  [[nodiscard]] bool is_like_an_option() const {
    return is_one_of("model", models) || is_one_of("option", payoffs) ||
           is_one_of("side", {"call", "put"});
  }

  /// A total, a note, or units. A row that has only lost some of its fields is an error.
  [[nodiscard]] bool is_remark() const {
    const std::string& first = row_->fields[0];
    if (!is_like_an_option() && first.starts_with('#') && !files::is_numeral(text("spot")))
      return true;
    const bool has_number = std::ranges::any_of(row_->fields, files::is_numeral);
    if (!is_like_an_option() && !has_number && word_in(text("id")).empty()) return true;
    // Words alone on a line, unless they are a whole row in quotes or with another separator.
    if (row_->width() == 1 && first.find(' ') != std::string::npos &&
        std::ranges::none_of(split(first, ",;|\t"), [](const std::string& part) {
          return index_of(part, models) < models.size();
        })) {
      return true;
    }
    // A subtotal may name the model or the kind of option that it is for, but not both.
    if (is_one_of("model", models) && is_one_of("option", payoffs)) return false;
    const auto is_total = [](std::string_view cell) {
      return std::ranges::any_of(files::words_in(cell), files::names_a_total);
    };
    return is_total(text("model")) || is_total(text("option")) ||
           (!is_like_an_option() && std::ranges::any_of(row_->fields, is_total));
  }

  [[nodiscard]] position read_row() const {
    if (columns_.contains("model") && columns_.contains("option") && !is_like_an_option())
      fail(fmt::format("it has no model and no option; mend it, or give --skip {}", row_->line));
    position read{.id = required("id"), .model = {}, .option = {}, .accuracy = number("accuracy")};
    if (!(read.accuracy > 0)) refuse("accuracy", "is not positive");
    if (choice("model", models) == 0) {
      read.model = black_scholes{number("spot"), number("rate"), number("volatility")};
    } else {
      read.model = heston{number("spot"),  number("rate"), number("v0"), number("kappa"),
                          number("theta"), number("xi"),   number("rho")};
    }
    contract& option = read.option;
    option.payoff = static_cast<payoff>(choice("option", payoffs));
    option.maturity = number("maturity");
    if (option.payoff != payoff::digital_double_barrier) {
      option.side = static_cast<side>(choice("side", {"call", "put"}));
      option.strike = number("strike");
    }
    option.lower = text("lower").empty() ? 0 : number("lower");
    option.upper = text("upper").empty() ? 0 : number("upper");
    if (option.payoff >= payoff::barrier)
      option.knock = static_cast<knock>(choice("knock", {"out", "in"}));
    try {
      std::visit([&](const auto& model) { check(model, option); }, read.model);
    } catch (const std::invalid_argument& failure) {
      fail(failure.what());
    }
    return read;
  }

  [[nodiscard]] std::string text(std::string_view column) const {
    const auto [first, last] = columns_.equal_range(std::string(column));
    if (first == last) return "";
    if (std::next(first) != last)
      throw std::runtime_error(
          fmt::format("{}:{}: two columns are named '{}'", file_, header_->line, column));
    return std::string((*row_)[first->second]);
  }

  [[nodiscard]] std::string required(std::string_view column) const {
    if (!columns_.contains(std::string(column)))
      fail(fmt::format("there is no column '{}'", column));
    if (text(column).empty()) fail(fmt::format("column '{}' is empty", column));
    return text(column);
  }

  [[nodiscard]] std::string bare_number(std::string_view column) const {
    std::string digits = text(column);
    if (digits.ends_with('%')) digits.pop_back();
    return digits;
  }

  [[nodiscard]] double number(std::string_view column) const {
    const bool is_percentage =
        required(column).ends_with('%') ||
        (*header_)[columns_.find(std::string(column))->second].find('%') != std::string_view::npos;
    std::optional<double> value;
    try {
      value = number_in<double>(csv_.numerals.plain(bare_number(column)));
    } catch (const std::invalid_argument& failure) {
      refuse(column, failure.what());
    }
    if (!value || !std::isfinite(*value)) refuse(column, "is not a plain number");
    if (!is_percentage) return *value;
    if (column == "accuracy") refuse(column, "is a percentage, not an amount of money");
    // Through text, so that 3.84% is the same double as 0.0384.
    return number_in<double>(significant_digits(*value / 100, 15)).value_or(0);
  }

  [[nodiscard]] int choice(std::string_view column, const std::vector<std::string>& words) const {
    const std::size_t found = index_of(required(column), words);
    if (found == words.size()) refuse(column, fmt::format("is none of {}", fmt::join(words, ", ")));
    return static_cast<int>(found);
  }

  void leave_out(std::string_view why) const {
    fmt::print(stderr, "ec-price: {}:{}: this line is left out: {}\n", file_, row_->line, why);
  }

  [[noreturn]] void refuse(std::string_view column, std::string_view why) const {
    fail(fmt::format("{} in column '{}' {}", shown(text(column)), column, why));
  }

  [[noreturn]] void fail(std::string_view why) const {
    const std::string id = row_ != header_ ? text("id") : "";
    throw std::runtime_error(
        fmt::format("{}:{}: {}{}", file_, row_->line, id.empty() ? "" : shown(id) + ": ", why));
  }

  const std::string& file_;
  files::csv_file csv_;
  const files::record* header_;
  std::multimap<std::string, std::size_t> columns_;
  /// Those of options.
  std::vector<files::record> rows_;
  /// The one that is being read.
  const files::record* row_;
};

}  // namespace

std::vector<position> read_portfolio(const std::string& file, const files::table_format& format) {
  return reader(file, format).read();
}

}  // namespace ec::cli
