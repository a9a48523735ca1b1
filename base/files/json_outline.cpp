#include "base/files/json_outline.hpp"

#include <stdexcept>
#include <utility>

#include "base/text.hpp"

namespace ec::detail::files {
namespace {

/// The parser keeps several copies of a string or a number.
constexpr std::size_t longest_token = std::size_t{16} << 20;

bool is_in_word(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || c == '.' || c == '-' || c == '+' ||
         c == 'E';
}

/// The parser's own hook for this takes quadratic time.
class outline {
 public:
  outline(std::string_view text, std::size_t most_depth, const json_limits& most)
      : text_(text), most_depth_(most_depth), most_(most) {}

  void check() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == '"' || is_in_word(c)) {
        pass_token();
      } else if (c == '/') {
        const bool is_block = text_.substr(at_, 2) == "/*";
        const auto end = is_block ? text_.find("*/", at_ + 2) : text_.find_first_of("\r\n", at_);
        at_ = std::min(end, text_.size()) + (is_block ? 2 : 1);
      } else {
        if (c == '[' || c == '{') open(c == '[');
        if ((c == ']' || c == '}') && !open_.empty()) close();
        if (c == ':' && !open_.empty() && last_.size() > 1)
          open_.back().names.push_back(std::exchange(last_, {}));
        ++at_;
      }
    }
  }

 private:
  struct container {
    bool is_array;
    /// For an array: the outermost of those that hold it directly, which counts for them all.
    std::size_t outermost;
    bool is_empty = true;
    std::size_t entries = 0;
    /// With their quotes.
    std::vector<std::string_view> names{};
  };

  void pass_token() {
    const std::size_t start = at_;
    const bool is_string = text_[at_] == '"';
    const std::size_t end = std::min(text_.size(), start + longest_token + 1);
    if (is_string) {
      for (++at_; at_ < end && text_[at_] != '"'; ++at_) at_ += text_[at_] == '\\' ? 1 : 0;
      ++at_;
      last_ = text_.substr(start, at_ - start);
    } else {
      while (at_ < end && is_in_word(text_[at_])) ++at_;
    }
    if (at_ - start > longest_token) refuse("a value is longer than 16 MiB", start);
    if (is_string) count_string_or_object();
    count_entry();
  }

  void open(bool is_array) {
    if (open_.size() == most_depth_) {
      throw std::invalid_argument("it nests more than " + digits_of(most_depth_) +
                                  " deep, at byte " + digits_of(at_));
    }
    const bool is_in_array = !open_.empty() && open_.back().is_array;
    if (!is_array) count_string_or_object();
    if (is_in_array && is_array && open_.back().outermost + 1 == open_.size()) {
      open_.back().is_empty = false;
    } else {
      count_entry();
    }
    open_.push_back({is_array, is_in_array ? open_.back().outermost : open_.size()});
  }

  void close() {
    std::vector<std::string_view>& names = open_.back().names;
    std::ranges::stable_sort(names);
    if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) {
      refuse(shown(unquoted(*twice)) + " is there twice",
             static_cast<std::size_t>(twice[1].data() - text_.data()));
    }
    const bool is_empty_array = open_.back().is_array && open_.back().is_empty;
    open_.pop_back();
    if (is_empty_array) count_entry();
  }

  void count_string_or_object() {
    if (++strings_and_objects_ > most_.strings_and_objects) {
      refuse("it has more than " + digits_of(most_.strings_and_objects) + " strings and objects",
             at_);
    }
  }

  void count_entry() {
    if (open_.empty() || !open_.back().is_array) return;
    open_.back().is_empty = false;
    if (++all_entries_ > most_.all_entries)
      refuse("it has more than " + digits_of(most_.all_entries) + " entries in all", at_);
    const std::size_t outermost = open_.back().outermost;
    if (++open_[outermost].entries <= most_.entries) return;
    const bool is_named = outermost > 0 && !open_[outermost - 1].names.empty();
    refuse((is_named ? shown(unquoted(open_[outermost - 1].names.back())) : "it") +
               " has more than " + digits_of(most_.entries) + " entries",
           at_);
  }

  static std::string_view unquoted(std::string_view name) {
    return name.substr(1, name.size() - 2);
  }

  [[noreturn]] void refuse(const std::string& problem, std::size_t where) const {
    throw std::invalid_argument(problem + ", at line " +
                                digits_of(std::ranges::count(text_.substr(0, where), '\n') + 1));
  }

  std::string_view text_;
  std::size_t most_depth_;
  json_limits most_;
  std::size_t at_ = 0;
  std::vector<container> open_;
  /// The latest string, until a colon makes a name of it.
  std::string_view last_;
  std::size_t all_entries_ = 0;
  std::size_t strings_and_objects_ = 0;
};

}  // namespace

void check_outline(std::string_view text, std::size_t most_depth, const json_limits& most) {
  outline(text, most_depth, most).check();
}

}  // namespace ec::detail::files
