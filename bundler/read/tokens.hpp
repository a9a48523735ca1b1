// Splitting preprocessed C++, which has no comments, into tokens.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace ec::bundler {

constexpr bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

/// Takes the first token off `text`, which is not empty: a word, a number, a literal, or else one
/// character, which may be a blank.
std::string_view next_token(std::string_view& text);

/// Just past the '>' or ')' that closes the '<' or '(' at `open`; or the end of the text. Within
/// parentheses '<' and '>' are operators.
std::size_t end_of_group(std::string_view text, std::size_t open);

/// What stands between the commas that are in no such group, trimmed, and if it is not empty.
std::vector<std::string_view> items_in(std::string_view list);

/// What a plain string literal stands for.
std::string unquoted(std::string_view literal);

}  // namespace ec::bundler
