/* Compiled with -march=armv8-a+crc. */
#include <arm_acle.h>
#include <string.h>

#include "tinysum.h"

EC_VARIANT(tinysum_crc32c)
EC_REQUIRES(ec::cpu.crc)
uint32_t crc32c_armv8(uint32_t crc, const void* data, size_t size) {
  const uint8_t* bytes = data;
  crc = ~crc;
  for (uint64_t word; size >= 8; size -= 8, bytes += 8) {
    memcpy(&word, bytes, 8);
    crc = __crc32cd(crc, word);
  }
  for (size_t i = 0; i < size; ++i) crc = __crc32cb(crc, bytes[i]);
  return ~crc;
}
