// Numbers as people write them: 1234.5, 1,234.5, 1.234,5 or 1'234.5.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ec::detail::files {

/// It has a digit, and is a number with one decimal mark or the other.
bool is_numeral(std::string_view text);

/// Reads all the numbers of a file by one decimal mark, which the first number that can be read
/// only one way decides.
class numeral_reader {
 public:
  /// `point_is_usual` has 1.234 read as a fraction when nothing decides.
  numeral_reader(std::optional<char> decimal, bool point_is_usual)
      : decimal_(decimal), point_is_usual_(point_is_usual) {}

  /// Give it every number before asking for any.
  void notice(std::string_view text, std::size_t line);

  /// As `number_in` takes it, with every digit. Throws `std::invalid_argument`, whose message goes
  /// on from the text: "is not ...".
  [[nodiscard]] std::string plain(std::string_view text) const;

 private:
  std::optional<char> decimal_;
  bool point_is_usual_;
  /// 0 if an option has decided.
  std::size_t deciding_line_ = 0;
};

}  // namespace ec::detail::files
