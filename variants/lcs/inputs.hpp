#pragma once

#include <ec/lib/lcs.hpp>
#include <tuple>

#include "variants/common/samples.hpp"

namespace ec::lib::detail {

EC_ADAPTER(lcs)
inline std::tuple<std::string, std::string> random_words(std::size_t cells,
                                                         std::mt19937_64& random) {
  const auto word = [&](std::size_t length) {
    std::string letters;
    for (const auto byte : random_values<std::uint8_t>(length, random)) {
      letters += static_cast<char>('a' + (byte % 26));
    }
    return letters;
  };
  const auto [longer, shorter] = picture_of(cells);
  return {word(shorter), word(longer)};
}

EC_CHECK(lcs)
inline bool is_as_long(std::string_view a, std::string_view b, const std::string& expected,
                       const std::string& actual) {
  const auto lies_in = [&](std::string_view text) {
    std::size_t matched = 0;
    for (const char byte : text) matched += matched < actual.size() && actual[matched] == byte;
    return matched == actual.size();
  };
  return actual.size() == expected.size() && lies_in(a) && lies_in(b);
}

}  // namespace ec::lib::detail
