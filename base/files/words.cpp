#include "base/files/words.hpp"

#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <span>

namespace ec::detail::files {
namespace {

using bytes = std::span<const std::uint8_t>;

bytes bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// Calls `visit` with each character, and its bytes.
template <class Visit>
void for_each_character(bytes text, const Visit& visit) {
  while (!text.empty()) {
    ucs4_t character = 0;
    const auto size = static_cast<std::size_t>(u8_mbtouc(&character, text.data(), text.size()));
    visit(character, text.first(size));
    text = text.subspan(size);
  }
}

bool is_among(std::string_view words, std::string_view word) {
  for (auto at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> words_in(std::string_view text) {
  std::size_t size = 0;
  const std::unique_ptr<std::uint8_t[], void (*)(void*)> lower(
      u8_tolower(bytes_of(text).data(), text.size(), nullptr, UNINORM_NFKC, nullptr, &size),
      std::free);
  std::vector<std::string> words;
  bool is_in_word = false;
  for_each_character({lower.get(), size}, [&](ucs4_t character, bytes spelled) {
    if (uc_is_alnum(character) && !is_in_word) words.emplace_back();
    is_in_word = uc_is_alnum(character);
    if (is_in_word) words.back().append(spelled.begin(), spelled.end());
  });
  return words;
}

bool has_letter(std::string_view text) {
  bool found = false;
  for_each_character(bytes_of(text), [&](ucs4_t character, bytes /*spelled*/) {
    found = found || uc_is_general_category(character, UC_LETTER);
  });
  return found;
}

bool names_a_mean(std::string_view word) {
  return is_among(
      "mean average avg mittelwert durchschnitt moyenne promedio média среднее 平均 평균", word);
}

bool names_a_total(std::string_view word) {
  return names_a_mean(word) ||
         is_among(
             "total totals subtotal subtotals sum sums summe zwischensumme gesamtsumme gesamt "
             "insgesamt gesamtergebnis totaux somme totales suma totale subtotale somma soma "
             "totaal "
             "subtotaal summa totalt razem celkem toplam итого итог всего сумма 合计 总计 小计 "
             "合計 總計 "
             "総計 小計 합계 소계 총계 المجموع",
             word);
}

}  // namespace ec::detail::files
