// Reading a file of numbers as people save them. See docs/tables.md.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/files/table_format.hpp"

namespace demo {

/// Integers if all of them are, so that none loses digits.
using numbers =
    std::variant<std::vector<std::int64_t>, std::vector<std::uint64_t>, std::vector<double>>;

struct request {
  std::string file;
  ec::detail::files::table_format format{};
  /// Whether a whole number may lose digits.
  bool rounds = false;
};

struct list {
  numbers values;
  /// A line for each heading, in case it was meant as data, and for the first fraction to be
  /// rounded.
  std::string notes;
  /// The file has something that the values do not: headings, comments or digits.
  bool leaves_something = false;
};

/// Throws `std::runtime_error`, naming the line and column.
list read_numbers(const request& given);

}  // namespace demo
