#include <stdio.h>

#include "tinysum.h"

static int is_wrong(const char* what, size_t size, uint32_t found, uint32_t right) {
  if (found != right) printf("%s of %zu bytes is %08x, not %08x\n", what, size, found, right);
  return found != right;
}

int main(void) {
  static const struct {
    size_t size;
    uint32_t crc32c, adler32;
  } answers[] = {
      {0, 0x00000000, 0x00000001},      {15, 0xe0b48215, 0x76b70ed6},
      {33, 0xcd2a89bf, 0x2ad0209f},     {4096, 0x5464ba34, 0x7262d0e4},
      {100001, 0x1571bfea, 0x659723bb},
  };
  /* Large bytes, for which a sum overflows soonest. */
  static uint8_t bytes[100001];
  for (size_t i = 0; i < sizeof bytes; ++i) bytes[i] = (uint8_t)(255 - (i % 7 * (i % 7) % 7));

  int wrong = is_wrong("CRC-32C", 9, tinysum_crc32c(0, "123456789", 9), 0xe3069283) +
              is_wrong("Adler-32", 9, tinysum_adler32(1, "123456789", 9), 0x091e01de);
  for (size_t i = 0; i < sizeof answers / sizeof *answers; ++i) {
    const size_t size = answers[i].size;
    const size_t part = size / 3;
    const uint32_t crc = tinysum_crc32c(tinysum_crc32c(0, bytes, part), bytes + part, size - part);
    wrong += is_wrong("CRC-32C", size, crc, answers[i].crc32c);
    wrong += is_wrong("Adler-32", size, tinysum_adler32(1, bytes, size), answers[i].adler32);
  }
  puts(wrong == 0 ? "all answers are right" : "some answers are wrong");
  return wrong != 0;
}
