/* Adler-32 is the sum of the bytes, and the sum of that sum after each of them. */
#ifndef TINYSUM_ADLER32_H
#define TINYSUM_ADLER32_H

#include "tinysum.h"

/* So many bytes overflow no sum of 32 bits. */
enum { ADLER_MODULUS = 65521, ADLER_BLOCK = 4096 };

/* Goes on over a block, given its own two sums. */
static inline uint32_t adler32_join(uint32_t sum, size_t size, uint32_t first, uint32_t second) {
  const uint32_t low = sum & 0xffff;
  const uint32_t high = (sum >> 16) + (low * (uint32_t)size) + second;
  return (high % ADLER_MODULUS << 16) | ((low + first) % ADLER_MODULUS);
}

EC_VARIANT(tinysum_adler32)
static inline uint32_t adler32_portable(uint32_t sum, const void* data, size_t size) {
  const uint8_t* bytes = (const uint8_t*)data;
  for (size_t block = 0; size > 0; size -= block, bytes += block) {
    uint32_t first = 0;
    uint32_t second = 0;
    block = size < ADLER_BLOCK ? size : (size_t)ADLER_BLOCK;
    for (size_t i = 0; i < block; ++i) second += first += bytes[i];
    sum = adler32_join(sum, block, first, second);
  }
  return sum;
}

#endif
