#include "bundler/read/tokens.hpp"

#include "base/text.hpp"

namespace ec::bundler {
namespace {

std::size_t token_length(std::string_view text) {
  const char first = text.front();
  std::size_t end = 1;
  if (first == '"' || first == '\'') {
    for (; end < text.size() && text[end] != first && text[end] != '\n'; ++end)
      end += text[end] == '\\' ? 1U : 0U;
    return end < text.size() && text[end] == first ? end + 1 : end;
  }
  if (!is_word_character(first)) return 1;
  const bool is_number = first >= '0' && first <= '9';
  const auto goes_on = [&](char c, char before) {
    const bool is_exponent =
        (c == '+' || c == '-') && std::string_view("eEpP").find(before) != std::string_view::npos;
    return is_word_character(c) || (is_number && (c == '.' || c == '\'' || is_exponent));
  };
  while (end < text.size() && goes_on(text[end], text[end - 1])) ++end;
  const std::string_view word = text.substr(0, end);
  const bool is_raw = word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
  if (!is_raw || !text.substr(end).starts_with('"')) return end;
  const std::string_view delimiter = text.substr(end + 1, text.find('(', end) - end - 1);
  const std::string closing = ")" + std::string(delimiter) + '"';
  return std::min(text.find(closing, end), text.size()) + closing.size();
}

}  // namespace

std::string_view next_token(std::string_view& text) {
  const std::string_view token = text.substr(0, token_length(text));
  text.remove_prefix(token.size());
  return token;
}

std::size_t end_of_group(std::string_view text, std::size_t open) {
  int angles = 0;
  int parentheses = 0;
  for (std::string_view rest = text.substr(open); !rest.empty();) {
    const char first = next_token(rest).front();
    parentheses += first == '(' ? 1 : first == ')' ? -1 : 0;
    if (parentheses == 0) angles += first == '<' ? 1 : first == '>' ? -1 : 0;
    if (angles <= 0 && parentheses <= 0) return text.size() - rest.size();
  }
  return text.size();
}

std::vector<std::string_view> items_in(std::string_view list) {
  std::vector<std::string_view> items;
  for (std::size_t begin = 0, at = 0; at <= list.size();) {
    if (list.substr(at).starts_with("<<")) {
      at += 2;
    } else if (at < list.size() && list[at] != ',') {
      at = list[at] == '<' || list[at] == '(' ? end_of_group(list, at) : at + 1;
    } else {
      if (const auto item = detail::trim(list.substr(begin, at - begin)); !item.empty())
        items.push_back(item);
      begin = ++at;
    }
  }
  return items;
}

std::string unquoted(std::string_view literal) {
  const auto is_octal = [](char c) { return c >= '0' && c <= '7'; };
  std::string text;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
    if (literal[i] != '\\') {
      text += literal[i];
    } else if (i + 4 < literal.size() && std::ranges::all_of(literal.substr(i + 1, 3), is_octal)) {
      // So clang writes the bytes of a file's name that are not ASCII.
      text += static_cast<char>(std::stoi(std::string(literal.substr(i + 1, 3)), nullptr, 8));
      i += 3;
    } else {
      text += literal[++i];
    }
  }
  return text;
}

}  // namespace ec::bundler
