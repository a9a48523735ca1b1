// Reading JSON, with errors that name the place. Whatever is wrong throws `std::invalid_argument`,
// whose message does not name the file.
#pragma once

#include <cstdint>
#include <ec/detail/api.hpp>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace ec::detail::files {

/// A value in a document, which must outlive it; or a member that is missing.
class EC_API json_field {
 public:
  /// Whatever the case of its letters. A missing one keeps `key`, so give a literal.
  [[nodiscard]] json_field operator[](std::string_view key) const;
  [[nodiscard]] std::vector<json_field> elements() const;
  [[nodiscard]] std::vector<std::pair<std::string, json_field>> members() const;

  /// Missing or null.
  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_object() const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] double number(double least, double most) const;
  /// A whole number from 0 to `most`.
  [[nodiscard]] std::uint64_t count(double most) const;

  /// "PATH is VALUE, not EXPECTED", or "PATH is missing".
  [[noreturn]] void refuse(const std::string& expected) const;
  /// "PATH PROBLEM"
  [[noreturn]] void fail(const std::string& problem) const;

 private:
  friend class json_document;

  json_field(const nlohmann::json* root, const nlohmann::json* value, std::string_view missing = {})
      : root_(root), value_(value), missing_(missing) {}

  /// Only a failure needs the path, and finds it by searching from here.
  const nlohmann::json* root_;
  /// If `missing_` is set, the object that lacks it.
  const nlohmann::json* value_;
  std::string_view missing_;
};

/// A value takes 16 bytes or more once it is parsed, so the size of the text is no useful bound.
struct json_limits {
  /// In an array and its rows, which are the arrays that it holds. A row that has none is one.
  std::size_t entries = SIZE_MAX;
  /// In the whole document.
  std::size_t all_entries = SIZE_MAX;
  /// In the whole document, with the names of members.
  std::size_t strings_and_objects = SIZE_MAX;
};

class EC_API json_document {
 public:
  /// The text is UTF-8, and may have a byte order mark and comments. The limits are checked before
  /// anything is built.
  json_document(std::string_view text, std::size_t most_depth, const json_limits& most = {});

  [[nodiscard]] json_field root() const { return {parsed_.get(), parsed_.get()}; }

 private:
  std::shared_ptr<const nlohmann::json> parsed_;
};

/// In quotes, and escaped.
EC_API std::string json_string(std::string_view text);

}  // namespace ec::detail::files
