#include "numbers.hpp"

#include <cmath>
#include <limits>
#include <stdexcept>

#include "base/files/numerals.hpp"
#include "base/text.hpp"
#include "word_list.hpp"

namespace demo {
namespace {

using namespace ec::detail;

/// Without zeros at either end.
std::string digits_in(std::string_view number) {
  std::string digits(number.substr(0, number.find_first_of("eE")));
  std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits.erase(0, digits.find_first_not_of('0'));
}

bool loses_digits(std::string_view plain, double value) {
  constexpr std::size_t always_kept = std::numeric_limits<double>::digits10;
  if (plain.size() <= always_kept) return false;
  const std::string digits = digits_in(plain);
  const auto count = static_cast<int>(std::min<std::size_t>(digits.size(), 40));
  return digits.size() > always_kept && digits_in(significant_digits(value, count)) != digits;
}

class reader {
 public:
  explicit reader(const request& given)
      : given_(given), words_(given.file, given.format), numerals_(given.format.decimal, true) {
    words_.for_each([&](const word& each) { numerals_.notice(each.text, each.line); });
  }

  list read() && {
    made_.notes = words_.headings();
    made_.leaves_something = !made_.notes.empty() || words_.has_comments() ||
                             given_.format.header > 0 || !given_.format.skipped.empty();
    if (!read_as<std::int64_t>() && !read_as<std::uint64_t>()) read_reals();
    if (std::visit([](const auto& values) { return values.empty(); }, made_.values))
      throw std::runtime_error(given_.file + ": there are no numbers in it");
    return std::move(made_);
  }

 private:
  [[nodiscard]] std::string plain(const word& each) const try {
    return numerals_.plain(each.text);
  } catch (const std::invalid_argument& failure) {
    if (files::is_numeral(each.text)) words_.fail(each, failure.what());
    words_.fail(each, "is not a number; mend it, or leave its line out with --skip " +
                          digits_of(each.line));
  }

  template <class Integer>
  bool read_as() {
    std::vector<Integer> values;
    bool all_fit = true;
    words_.for_each([&](const word& each) {
      if (!all_fit) return;
      const auto value = number_in<Integer>(plain(each));
      all_fit = value.has_value();
      values.push_back(value.value_or(0));
    });
    made_.values = std::move(values);
    return all_fit;
  }

  void read_reals() {
    std::vector<double> values;
    bool has_rounded = false;
    words_.for_each([&](const word& each) {
      const std::string text = plain(each);
      const auto value = number_in<double>(text);
      if (!value) words_.fail(each, "is not a number that fits a double");
      values.push_back(*value);
      if (!loses_digits(text, *value)) return;
      if (std::abs(*value) >= 0x1p53 && !given_.rounds) {
        words_.fail(each, "would be rounded to " + digits_of(*value) +
                              ", since the numbers are not all 64-bit integers of one kind; give "
                              "--round to allow that");
      }
      if (!has_rounded)
        made_.notes += words_.about(each, "is the first to be rounded to fit a double\n");
      has_rounded = made_.leaves_something = true;
    });
    made_.values = std::move(values);
  }

  const request& given_;
  word_list words_;
  files::numeral_reader numerals_;
  list made_;
};

}  // namespace

list read_numbers(const request& given) { return reader(given).read(); }

}  // namespace demo
