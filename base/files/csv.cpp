#include "base/files/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <ec/detail/api.hpp>
#include <stdexcept>

#include "base/files/table_text.hpp"
#include "base/text.hpp"

namespace ec::detail::files {
namespace {

struct doubt {
  std::size_t line;
  std::string cause;
};

/// libcsv's lenient mode lets a stray quote swallow the rest of the file. So it is strict, and gets
/// one field at a time; and a field that it refuses is taken as it stands.
class splitter : immovable {
 public:
  splitter(std::string_view text, char separator, std::optional<bool> quotes_enclose)
      : rest_(text), ends_{separator, '\n'}, quotes_enclose_(quotes_enclose) {
    csv_init(&parser_, CSV_STRICT);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_space_func(&parser_, separator == ' '    ? +[](unsigned char) { return 0; }
                                 : separator == '\t' ? +[](unsigned char c) { return +(c == ' '); }
                                                     : nullptr);
  }
  ~splitter() { csv_free(&parser_); }

  /// Empty at the end.
  std::optional<record> next() {
    if (rest_.empty()) return std::nullopt;
    record read{line_, {}};
    for (bool is_last = false; !is_last && !rest_.empty();) {
      const std::string_view spelled = read_field();
      read.fields.push_back(std::move(field_));
      line_ += static_cast<std::size_t>(std::ranges::count(spelled, '\n'));
      rest_.remove_prefix(spelled.size());
      is_last = spelled.ends_with('\n');
    }
    if (!quotes_enclose_ && line_ > read.line + 1) look_for_swallowed_rows(read);
    for (std::string& field : read.fields) field = trim(field);
    return read;
  }

  std::optional<doubt> first_doubt;

 private:
  /// From `start` to the next separator or line end, and with that.
  [[nodiscard]] std::string_view piece_at(std::size_t start) const {
    const std::string_view from = rest_.substr(start);
    const auto* end = std::ranges::find_first_of(from, ends_);
    return {from.begin(), end == from.end() ? end : end + 1};
  }

  /// Sets `field_`, and returns how the file spells it, with what ends it.
  std::string_view read_field() {
    const std::string_view first = piece_at(0);
    if (quotes_enclose_ != false && trim(first).starts_with('"')) {
      has_field_ = false;
      std::size_t size = 0;
      for (bool is_taken = true; is_taken && !has_field_ && size < rest_.size();) {
        const std::string_view piece = piece_at(size);
        is_taken = csv_parse(&parser_, piece.data(), piece.size(), on_field, nullptr, this) ==
                   piece.size();
        size += piece.size();
      }
      csv_fini(&parser_, nullptr, nullptr, nullptr);
      if (has_field_) return rest_.substr(0, size);
      // Unless the quote is closed before any separator, as in: "urgent" per Bob
      if (size > first.size() || std::ranges::count(first, '"') == 1) {
        note(line_, "the quote that starts " + shown(trim(first)) +
                        " is not closed at the end of a field; close it, double the quotes "
                        "inside, or give --quotes text");
      }
    }
    field_ = first.substr(0, first.size() - (first.ends_with(ends_[0]) ? 1 : 0));
    return first;
  }

  /// Two stray quotes, or ditto marks, make a well-formed field of the rows between them.
  void look_for_swallowed_rows(const record& read) {
    for (const std::string& field : read.fields) {
      if (field.find('\n') == std::string::npos ||
          std::ranges::count(field, ends_[0]) + 1 < std::ssize(read.fields) ||
          std::ranges::none_of(split(field, {ends_.data(), ends_.size()}), is_numeral)) {
        continue;
      }
      note(read.line, "quotes make one record of the lines from here to " + digits_of(line_ - 1) +
                          ", which look like rows; give --quotes text if they are, or --quotes "
                          "enclose");
    }
  }

  void note(std::size_t line, std::string cause) {
    if (!first_doubt) first_doubt = {line, std::move(cause)};
  }

  static void on_field(void* text, std::size_t size, void* given) {
    auto& self = *static_cast<splitter*>(given);
    self.field_.assign(static_cast<char*>(text), size);
    self.has_field_ = true;
  }

  std::string_view rest_;
  std::array<char, 2> ends_;
  std::optional<bool> quotes_enclose_;
  csv_parser parser_{};
  std::size_t line_ = 1;
  std::string field_;
  bool has_field_ = false;
};

/// The one that leaves the most text in whole numbers, or failing that makes the most fields. A
/// comma comes last, since it may be a decimal mark.
char separator_in(std::string_view text, const table_format& format) {
  char best = ',';
  std::pair<std::size_t, std::size_t> best_score;
  for (const char each : {'\t', ';', '|', ','}) {
    std::pair<std::size_t, std::size_t> score;
    splitter sample(text.substr(0, 1 << 16), each, format.quotes_enclose);
    while (const std::optional<record> read = sample.next()) {
      if (read->fields.size() == 1) continue;
      for (const std::string& field : read->fields)
        score.first += is_numeral(field) ? field.size() : 0;
      score.second += read->fields.size();
    }
    if (score > best_score) best = each, best_score = score;
  }
  return best;
}

}  // namespace

std::size_t record::width() const {
  std::size_t filled = fields.size();
  while (filled > 0 && fields[filled - 1].empty()) --filled;
  return filled;
}

csv_file read_csv(const std::string& file, std::size_t most_mebibytes, const table_format& format) {
  std::string text = format.without_skipped(read_text(file, most_mebibytes));
  std::optional<char> separator = format.separator;
  // Excel's own hint.
  if (constexpr std::size_t at = 4; text.starts_with("sep=") && text.find('\n') == at + 1) {
    separator = separator.value_or(text[at]);
    text.erase(0, at + 1);
  }
  if (!separator) separator = separator_in(text, format);

  // Spreadsheets turn to semicolons where the comma is the decimal mark.
  csv_file read{*separator, {}, numeral_reader(format.decimal, separator != ';')};
  splitter whole(text, *separator, format.quotes_enclose);
  while (std::optional<record> next = whole.next()) {
    if (const auto& found = whole.first_doubt)
      throw std::runtime_error(file + ":" + digits_of(found->line) + ": " + found->cause);
    // Blanks line columns up, so a run of them is one separator.
    if (separator == ' ') std::erase(next->fields, "");
    if (next->width() > 0) read.records.push_back(*std::move(next));
  }
  return read;
}

const record* first_shifted(std::span<const record> rows, const record& header) {
  const std::size_t last = header.fields.size() - 1;
  const auto fits = [&](const record& row) { return row.fields.size() <= last + 1; };
  // If the last column need not have a number, what moves out of it may be empty.
  const bool is_optional = std::ranges::any_of(
      rows, [&](const record& row) { return fits(row) && !is_numeral(row[last]); });
  const auto found = std::ranges::find_if(rows, [&](const record& row) {
    return row.width() > last + 1 || (!fits(row) && is_optional && is_numeral(row[last]));
  });
  return found == rows.end() ? nullptr : &*found;
}

}  // namespace ec::detail::files
