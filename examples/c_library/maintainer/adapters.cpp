// Inputs for `ecbundle verify` and `ecbundle plan`. This file is not shipped.
#include <random>
#include <tuple>
#include <vector>

#include "tinysum.h"

using inputs = std::tuple<std::uint32_t, std::vector<std::uint8_t>, std::size_t>;

EC_ADAPTER(tinysum_crc32c)
inputs any_bytes(std::size_t size, std::mt19937_64& random) {
  std::vector<std::uint8_t> bytes(size);
  for (std::uint8_t& each : bytes) each = static_cast<std::uint8_t>(random());
  return {static_cast<std::uint32_t>(random()), bytes, size};
}

EC_ADAPTER(tinysum_adler32)
inputs after_other_bytes(std::size_t size, std::mt19937_64& random) {
  inputs made = any_bytes(size, random);
  std::get<0>(made) &= 0x7fff7fffU;  // Each half is below the modulus.
  return made;
}
