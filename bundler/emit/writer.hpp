// Accumulates generated code, and keeps `#line` honest.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>

#include "bundler/syntax.hpp"

namespace ec::bundler {

class writer {
 public:
  /// `own_name` is a string literal, or a macro for one.
  explicit writer(const file_names& names, bool with_details = false,
                  std::string own_name = "EC_DETAIL_THIS_FILE")
      : has_details(with_details), names_(names), own_name_(std::move(own_name)) {}

  void raw(std::string_view code) {
    lines_ += static_cast<std::size_t>(std::ranges::count(code, '\n'));
    text_ += code;
  }

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    raw(fmt::format(format, std::forward<Args>(args)...) + "\n");
  }

  /// One line that the compiler and the debugger will attribute to `origin`.
  void line_from(const place& origin, std::string_view code) {
    if (has_details) return line("{}", code);
    line("#line {} {}\n{}", origin.line, string_literal(names_(origin.file)), code);
    line("#line {} {}", lines_ + 2, own_name_);
  }

  /// An initialiser for `ec::location`.
  [[nodiscard]] std::string location(const place& where) const {
    return fmt::format("{{{}, {}}}", string_literal(names_(where.file)), where.line);
  }

  /// A name that has not been handed out before: `stem`, or that with a number.
  std::string fresh_name(const std::string& stem) {
    std::string name = stem;
    while (++uses_[name] > 1) name = fmt::format("{}_{}", stem, ++uses_[stem + " "] + 1);
    return name;
  }

  /// The name that `meaning` was first given, which is `name` if that is now.
  const std::string& shared_name(const std::string& meaning, const std::string& name) {
    return shared_.try_emplace(meaning, name).first->second;
  }

  [[nodiscard]] std::string text() && { return std::move(text_); }

  /// Line numbers and fingerprints are in another file, and must leave no trace in this one.
  const bool has_details;

 private:
  const file_names& names_;
  /// The wrappers have a macro, so that their text does not depend on the name of the output.
  std::string own_name_;
  std::string text_;
  std::size_t lines_ = 0;
  std::map<std::string, unsigned> uses_;
  std::map<std::string, std::string> shared_;
};

}  // namespace ec::bundler
