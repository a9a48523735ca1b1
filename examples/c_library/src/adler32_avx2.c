/* Compiled with -mavx2. */
#include <immintrin.h>

#include "adler32.h"

static uint32_t total(__m256i lanes) {
  __m128i half = _mm_add_epi32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
  half = _mm_hadd_epi32(half, half);
  return (uint32_t)_mm_cvtsi128_si32(_mm_hadd_epi32(half, half));
}

EC_VARIANT(tinysum_adler32)
EC_REQUIRES(size >= 32, ec::cpu.avx2)
uint32_t adler32_avx2(uint32_t sum, const void* data, size_t size) {
  const __m256i weights =
      _mm256_set_epi8(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22,
                      23, 24, 25, 26, 27, 28, 29, 30, 31, 32);
  const __m256i zero = _mm256_setzero_si256();
  const uint8_t* bytes = data;
  for (size_t block = 0; size >= 32; size -= block, bytes += block) {
    __m256i first = zero;
    __m256i earlier = zero;
    __m256i weighted = zero;
    block = size < ADLER_BLOCK ? size / 32 * 32 : ADLER_BLOCK;
    for (size_t i = 0; i < block; i += 32) {
      const __m256i next = _mm256_loadu_si256((const void*)(bytes + i));
      const __m256i pairs = _mm256_maddubs_epi16(next, weights);
      earlier = _mm256_add_epi32(earlier, first);
      first = _mm256_add_epi32(first, _mm256_sad_epu8(next, zero));
      weighted = _mm256_add_epi32(weighted, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
    }
    sum = adler32_join(sum, block, total(first), (32 * total(earlier)) + total(weighted));
  }
  return adler32_portable(sum, bytes, size);
}
