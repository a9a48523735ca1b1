// The words in a table's cells, in any script. Text is UTF-8.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ec::detail::files {

/// The runs of letters and digits, in lower case. Accents and full-width letters have one form.
std::vector<std::string> words_in(std::string_view text);

bool has_letter(std::string_view text);

/// One of `words_in` that spreadsheets put on a line of sums or means, in the larger languages.
bool names_a_total(std::string_view word);
bool names_a_mean(std::string_view word);

}  // namespace ec::detail::files
