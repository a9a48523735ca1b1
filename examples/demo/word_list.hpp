// Dividing a list into the words that should be numbers.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/files/table_format.hpp"

namespace demo {

struct word {
  std::string_view text;
  std::size_t line;
  std::size_t column;
};

class word_list {
 public:
  /// Throws `std::runtime_error` if it is in doubt where the numbers start, or where one ends.
  word_list(const std::string& file, const ec::detail::files::table_format& format);

  void for_each(const std::function<void(const word&)>& visit) const;

  /// "FILE:LINE:COLUMN: 'TEXT' REMARK"
  [[nodiscard]] std::string about(const word& which, const std::string& remark) const;
  [[noreturn]] void fail(const word& which, const std::string& problem) const;

  /// A line for each.
  [[nodiscard]] const std::string& headings() const { return headings_; }
  [[nodiscard]] bool has_comments() const { return text_.find('#') != std::string::npos; }

 private:
  /// Those from the first that is no heading, without their comments.
  void for_each_line(const std::function<void(const word&)>& visit) const;
  void pass_headings();
  void check_for_years() const;
  void check_blanks() const;
  [[nodiscard]] bool commas_separate() const;

  std::string file_;
  ec::detail::files::table_format format_;
  std::string text_;
  std::string breaks_;
  std::size_t first_line_ = 1;
  std::string headings_;
  bool heading_has_columns_ = false;
};

}  // namespace demo
