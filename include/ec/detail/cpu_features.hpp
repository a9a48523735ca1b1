// The CPU features that a clause can name. A feature comes after the one that it builds on, and
// counts as present only if that one does: ranking relies on exactly these implications.
#pragma once

// clang-format off
// X(name, builds on, spelling in a target attribute, CPUID leaf, subleaf, register, bit)
#define EC_DETAIL_X86_FEATURES(X)                                       \
  X(sse2,            none,     "sse2",            1, 0, edx, 26)        \
  X(sse3,            sse2,     "sse3",            1, 0, ecx, 0)         \
  X(ssse3,           sse3,     "ssse3",           1, 0, ecx, 9)         \
  X(sse4_1,          ssse3,    "sse4.1",          1, 0, ecx, 19)        \
  X(sse4_2,          sse4_1,   "sse4.2",          1, 0, ecx, 20)        \
  X(sse4a,           sse3,     "sse4a",           0x80000001, 0, ecx, 6) \
  X(popcnt,          none,     "popcnt",          1, 0, ecx, 23)        \
  X(lzcnt,           none,     "lzcnt",           0x80000001, 0, ecx, 5) \
  X(movbe,           none,     "movbe",           1, 0, ecx, 22)        \
  X(cx16,            none,     "cx16",            1, 0, ecx, 13)        \
  X(bmi,             none,     "bmi",             7, 0, ebx, 3)         \
  X(bmi2,            none,     "bmi2",            7, 0, ebx, 8)         \
  X(adx,             none,     "adx",             7, 0, ebx, 19)        \
  X(rdrnd,           none,     "rdrnd",           1, 0, ecx, 30)        \
  X(rdseed,          none,     "rdseed",          7, 0, ebx, 18)        \
  X(pclmul,          sse2,     "pclmul",          1, 0, ecx, 1)         \
  X(sha,             sse2,     "sha",             7, 0, ebx, 29)        \
  X(gfni,            sse2,     "gfni",            7, 0, ecx, 8)         \
  X(avx,             sse4_2,   "avx",             1, 0, ecx, 28)        \
  X(f16c,            avx,      "f16c",            1, 0, ecx, 29)        \
  X(fma,             avx,      "fma",             1, 0, ecx, 12)        \
  X(avx2,            avx,      "avx2",            7, 0, ebx, 5)         \
  X(vaes,            avx,      "vaes",            7, 0, ecx, 9)         \
  X(vpclmulqdq,      avx,      "vpclmulqdq",      7, 0, ecx, 10)        \
  X(avxvnni,         avx2,     "avxvnni",         7, 1, eax, 4)         \
  X(avx512f,         avx2,     "avx512f",         7, 0, ebx, 16)        \
  X(avx512cd,        avx512f,  "avx512cd",        7, 0, ebx, 28)        \
  X(avx512dq,        avx512f,  "avx512dq",        7, 0, ebx, 17)        \
  X(avx512bw,        avx512f,  "avx512bw",        7, 0, ebx, 30)        \
  X(avx512vl,        avx512f,  "avx512vl",        7, 0, ebx, 31)        \
  X(avx512ifma,      avx512f,  "avx512ifma",      7, 0, ebx, 21)        \
  X(avx512vnni,      avx512f,  "avx512vnni",      7, 0, ecx, 11)        \
  X(avx512vpopcntdq, avx512f,  "avx512vpopcntdq", 7, 0, ecx, 14)        \
  X(avx512vbmi,      avx512bw, "avx512vbmi",      7, 0, ecx, 1)         \
  X(avx512vbmi2,     avx512bw, "avx512vbmi2",     7, 0, ecx, 6)         \
  X(avx512bitalg,    avx512bw, "avx512bitalg",    7, 0, ecx, 12)        \
  X(avx512bf16,      avx512bw, "avx512bf16",      7, 1, eax, 5)         \
  X(avx512fp16,      avx512bw, "avx512fp16",      7, 0, edx, 23)

// X(name, builds on, spelling in a target attribute, 1 for AT_HWCAP or 2 for AT_HWCAP2, bit)
#define EC_DETAIL_ARM_FEATURES(X)       \
  X(neon,    none, "simd",    1, 1)     \
  X(crc,     none, "crc",     1, 7)     \
  X(lse,     none, "lse",     1, 8)     \
  X(sha2,    neon, "sha2",    1, 6)     \
  X(sha3,    sha2, "sha3",    1, 17)    \
  X(fp16,    neon, "fp16",    1, 10)    \
  X(rdm,     neon, "rdm",     1, 12)    \
  X(dotprod, neon, "dotprod", 1, 20)    \
  X(i8mm,    neon, "i8mm",    2, 13)    \
  X(bf16,    neon, "bf16",    2, 14)    \
  X(sve,     neon, "sve",     1, 22)    \
  X(sve2,    sve,  "sve2",    2, 1)     \
  X(sve2_aes, sve2, "sve2-aes", 2, 2)

// Both architectures have one named aes.
#define EC_DETAIL_CPU_FEATURES(X) \
  EC_DETAIL_X86_FEATURES(X) EC_DETAIL_ARM_FEATURES(X) X(aes, none, "aes", )
// clang-format on
