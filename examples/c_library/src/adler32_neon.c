#include <arm_neon.h>

#include "adler32.h"

EC_VARIANT(tinysum_adler32)
EC_REQUIRES(size >= 16, ec::cpu.neon)
uint32_t adler32_neon(uint32_t sum, const void* data, size_t size) {
  static const uint8_t falling[16] = {16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1};
  const uint8x16_t weights = vld1q_u8(falling);
  const uint8_t* bytes = data;
  for (size_t block = 0; size >= 16; size -= block, bytes += block) {
    uint32x4_t first = vdupq_n_u32(0);
    uint32x4_t earlier = first;
    uint32x4_t weighted = first;
    block = size < ADLER_BLOCK ? size / 16 * 16 : ADLER_BLOCK;
    for (size_t i = 0; i < block; i += 16) {
      const uint8x16_t next = vld1q_u8(bytes + i);
      const uint16x8_t low = vmull_u8(vget_low_u8(next), vget_low_u8(weights));
      earlier = vaddq_u32(earlier, first);
      first = vpadalq_u16(first, vpaddlq_u8(next));
      weighted = vpadalq_u16(weighted, vmlal_high_u8(low, next, weights));
    }
    sum = adler32_join(sum, block, vaddvq_u32(first),
                       (16 * vaddvq_u32(earlier)) + vaddvq_u32(weighted));
  }
  return adler32_portable(sum, bytes, size);
}
