/* Checksums. To go on with more data, pass the result back in. */
#ifndef TINYSUM_H
#define TINYSUM_H

#include <ec/annotations.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TINYSUM_API __attribute__((visibility("default")))

/* CRC-32C, as iSCSI has it. Start from 0. */
EC_BUNDLE
EC_METRIC(size)
TINYSUM_API uint32_t tinysum_crc32c(uint32_t crc, const void* data, size_t size);

/* Adler-32, as zlib has it. Start from 1. */
EC_BUNDLE
EC_METRIC(size)
TINYSUM_API uint32_t tinysum_adler32(uint32_t sum, const void* data, size_t size);

#ifdef __cplusplus
}
#endif

#endif
