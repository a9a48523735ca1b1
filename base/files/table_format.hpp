// The options that settle what a table leaves in doubt. See docs/tables.md.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ec::detail::files {

/// What is not set is worked out from the file.
struct table_format {
  std::optional<char> separator{};
  std::optional<char> decimal{};
  std::optional<bool> quotes_enclose{};
  /// The line that names the columns, or 0 if none does.
  std::optional<std::size_t> header{};
  /// The first and last of each run of lines to leave out.
  std::vector<std::pair<std::size_t, std::size_t>> skipped{};

  /// `option` is one of `table_options`. Returns what is wrong with the value, if anything.
  [[nodiscard]] std::string set(std::string_view option, std::string_view value);

  /// Empties the lines that are skipped, so that the others keep their numbers.
  [[nodiscard]] std::string without_skipped(std::string text) const;
};

struct table_option {
  const char* name;
  const char* values;
  const char* purpose;
};

inline constexpr const char* table_options_title = "If the file leaves doubt";
inline constexpr std::array<table_option, 5> table_options{{
    {"--separator", "CHARACTER|tab", "What stands between values"},
    {"--decimal", "point|comma", "The decimal mark; the other one marks thousands"},
    {"--quotes", "enclose|text", "Whether quotes enclose fields, or are part of their text"},
    {"--header", "LINE", "The line that names the columns, or 0 for none"},
    {"--skip", "LINES", "Lines to leave out, such as 1-3,9"},
}};

/// `App` is CLI11's, which only the callers include.
template <class App>
void add_table_options(App& command, table_format& into) {
  for (const table_option& each : table_options) {
    command.add_option(each.name, each.purpose)
        ->type_name(each.values)
        ->expected(1)
        ->group(table_options_title)
        ->check([&](const std::string& value) { return into.set(each.name, value); });
  }
}

}  // namespace ec::detail::files
