#include "tinysum.h"

EC_VARIANT(tinysum_crc32c)
uint32_t crc32c_portable(uint32_t crc, const void* data, size_t size) {
  const uint8_t* bytes = data;
  crc = ~crc;
  for (size_t i = 0; i < size; ++i) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (0x82f63b78 & (0 - (crc & 1)));
  }
  return ~crc;
}

/* Its body is in crc32c_sse42.S. */
EC_VARIANT(tinysum_crc32c)
EC_REQUIRES(ec::cpu.sse4_2)
uint32_t crc32c_sse42(uint32_t crc, const void* data, size_t size);
