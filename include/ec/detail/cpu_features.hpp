// The CPU features that a clause can name. A feature counts as present only if its foundations do,
// and ranking relies on exactly those implications. The first foundation is the one that it
// extends; g++ or clang takes the others for granted in code for it. To add a feature, add a row:
// both the runtime's detection and that of a standalone file are made from these.
#pragma once

// clang-format off
// X(name, foundations, spelling in a target attribute, CPUID leaf, subleaf, register, bit)
#define EC_DETAIL_X86_FEATURES(X)                                                   \
  X(sse2,               "",                  "sse2",               1, 0, edx, 26)   \
  X(sse3,               "sse2",              "sse3",               1, 0, ecx, 0)    \
  X(ssse3,              "sse3",              "ssse3",              1, 0, ecx, 9)    \
  X(sse4_1,             "ssse3",             "sse4.1",             1, 0, ecx, 19)   \
  X(sse4_2,             "sse4_1,popcnt",     "sse4.2",             1, 0, ecx, 20)   \
  X(sse4a,              "sse3",              "sse4a",     0x80000001, 0, ecx, 6)    \
  X(popcnt,             "",                  "popcnt",             1, 0, ecx, 23)   \
  X(lzcnt,              "",                  "lzcnt",     0x80000001, 0, ecx, 5)    \
  X(movbe,              "",                  "movbe",              1, 0, ecx, 22)   \
  X(cx16,               "",                  "cx16",               1, 0, ecx, 13)   \
  X(bmi,                "",                  "bmi",                7, 0, ebx, 3)    \
  X(bmi2,               "",                  "bmi2",               7, 0, ebx, 8)    \
  X(adx,                "",                  "adx",                7, 0, ebx, 19)   \
  X(rdrnd,              "",                  "rdrnd",              1, 0, ecx, 30)   \
  X(rdseed,             "",                  "rdseed",             7, 0, ebx, 18)   \
  X(pclmul,             "sse2",              "pclmul",             1, 0, ecx, 1)    \
  X(sha,                "sse2",              "sha",                7, 0, ebx, 29)   \
  X(gfni,               "sse2",              "gfni",               7, 0, ecx, 8)    \
  X(avx,                "sse4_2,xsave",      "avx",                1, 0, ecx, 28)   \
  X(f16c,               "avx",               "f16c",               1, 0, ecx, 29)   \
  X(fma,                "avx",               "fma",                1, 0, ecx, 12)   \
  X(avx2,               "avx",               "avx2",               7, 0, ebx, 5)    \
  X(vaes,               "avx",               "vaes",               7, 0, ecx, 9)    \
  X(vpclmulqdq,         "avx",               "vpclmulqdq",         7, 0, ecx, 10)   \
  X(avxvnni,            "avx2",              "avxvnni",            7, 1, eax, 4)    \
  X(avx512f,            "avx2,fma,f16c",     "avx512f",            7, 0, ebx, 16)   \
  X(avx512cd,           "avx512f",           "avx512cd",           7, 0, ebx, 28)   \
  X(avx512dq,           "avx512f",           "avx512dq",           7, 0, ebx, 17)   \
  X(avx512bw,           "avx512f",           "avx512bw",           7, 0, ebx, 30)   \
  X(avx512vl,           "avx512f",           "avx512vl",           7, 0, ebx, 31)   \
  X(avx512ifma,         "avx512f",           "avx512ifma",         7, 0, ebx, 21)   \
  X(avx512vnni,         "avx512f",           "avx512vnni",         7, 0, ecx, 11)   \
  X(avx512vpopcntdq,    "avx512f",           "avx512vpopcntdq",    7, 0, ecx, 14)   \
  X(avx512vbmi,         "avx512bw",          "avx512vbmi",         7, 0, ecx, 1)    \
  X(avx512vbmi2,        "avx512bw",          "avx512vbmi2",        7, 0, ecx, 6)    \
  X(avx512bitalg,       "avx512bw",          "avx512bitalg",       7, 0, ecx, 12)   \
  X(avx512bf16,         "avx512bw",          "avx512bf16",         7, 1, eax, 5)    \
  X(avx512fp16,         "avx512bw",          "avx512fp16",         7, 0, edx, 23)   \
  X(avx512vp2intersect, "avx512f",           "avx512vp2intersect", 7, 0, edx, 8)    \
  X(avxifma,            "avx2",              "avxifma",            7, 1, eax, 23)   \
  X(avxneconvert,       "avx2",              "avxneconvert",       7, 1, edx, 5)    \
  X(avxvnniint8,        "avx2",              "avxvnniint8",        7, 1, edx, 4)    \
  X(avxvnniint16,       "avx2",              "avxvnniint16",       7, 1, edx, 10)   \
  X(avx10_1,            "avx512fp16,avx512cd,avx512dq,avx512vl,avx512ifma,avx512vnni,"  \
                        "avx512vpopcntdq,avx512vbmi,avx512vbmi2,avx512bitalg,avx512bf16", \
                                             "avx10.1",            7, 1, edx, 19)   \
  X(avx10_2,            "avx10_1",           "avx10.2",            7, 1, edx, 19)   \
  X(apxf,               "xsave",             "apxf",               7, 1, edx, 21)   \
  X(amx_tile,           "xsave",             "amx-tile",           7, 0, edx, 24)   \
  X(amx_int8,           "amx_tile",          "amx-int8",           7, 0, edx, 25)   \
  X(amx_bf16,           "amx_tile",          "amx-bf16",           7, 0, edx, 22)   \
  X(amx_fp16,           "amx_tile",          "amx-fp16",           7, 1, eax, 21)   \
  X(amx_complex,        "amx_tile",          "amx-complex",        7, 1, edx, 8)    \
  X(amx_fp8,            "amx_tile",          "amx-fp8",         0x1e, 1, eax, 4)    \
  X(amx_tf32,           "amx_tile",          "amx-tf32",        0x1e, 1, eax, 6)    \
  X(amx_avx512,         "amx_tile,avx512f",  "amx-avx512",      0x1e, 1, eax, 7)    \
  X(amx_movrs,          "amx_tile",          "amx-movrs",       0x1e, 1, eax, 8)    \
  X(fma4,               "avx,sse4a",         "fma4",      0x80000001, 0, ecx, 16)   \
  X(xop,                "fma4",              "xop",       0x80000001, 0, ecx, 11)   \
  X(tbm,                "",                  "tbm",       0x80000001, 0, ecx, 21)   \
  X(sahf,               "",                  "sahf",      0x80000001, 0, ecx, 0)    \
  X(prfchw,             "",                  "prfchw",    0x80000001, 0, ecx, 8)    \
  X(xsave,              "",                  "xsave",              1, 0, ecx, 27)   \
  X(xsaveopt,           "xsave",             "xsaveopt",         0xd, 1, eax, 0)    \
  X(xsavec,             "xsave",             "xsavec",           0xd, 1, eax, 1)    \
  X(clflushopt,         "",                  "clflushopt",         7, 0, ebx, 23)   \
  X(clwb,               "",                  "clwb",               7, 0, ebx, 24)   \
  X(rdpid,              "",                  "rdpid",              7, 0, ecx, 22)   \
  X(movdiri,            "",                  "movdiri",            7, 0, ecx, 27)   \
  X(movdir64b,          "",                  "movdir64b",          7, 0, ecx, 28)   \
  X(serialize,          "",                  "serialize",          7, 0, edx, 14)   \
  X(raoint,             "",                  "raoint",             7, 1, eax, 3)    \
  X(cmpccxadd,          "",                  "cmpccxadd",          7, 1, eax, 7)    \
  X(movrs,              "",                  "movrs",              7, 1, eax, 31)

// The levels of the x86-64 psABI, which are nothing but their foundations.
#define EC_DETAIL_X86_LEVELS(X)                                                     \
  X(x86_64_v2, "sse4_2,cx16,sahf",                              "x86-64-v2", )      \
  X(x86_64_v3, "x86_64_v2,avx2,bmi,bmi2,f16c,fma,lzcnt,movbe",  "x86-64-v3", )      \
  X(x86_64_v4, "x86_64_v3,avx512bw,avx512cd,avx512dq,avx512vl", "x86-64-v4", )

// X(name, foundations, spelling in a target attribute, 1 for AT_HWCAP or 2 for AT_HWCAP2, bit,
//   macOS's sysctl after "hw.optional.", Windows's number for IsProcessorFeaturePresent or 0)
#define EC_DETAIL_ARM_FEATURES(X)                                                   \
  X(neon,         "",          "simd",         1, 1,  "neon",                19)    \
  X(crc,          "",          "crc",          1, 7,  "armv8_crc32",         31)    \
  X(lse,          "",          "lse",          1, 8,  "arm.FEAT_LSE",        34)    \
  X(sha2,         "neon",      "sha2",         1, 6,  "arm.FEAT_SHA256",     30)    \
  X(sha3,         "sha2",      "sha3",         1, 17, "arm.FEAT_SHA3",       64)    \
  X(fp16,         "neon",      "fp16",         1, 10, "arm.FEAT_FP16",       67)    \
  X(rdm,          "neon",      "rdm",          1, 12, "arm.FEAT_RDM",        0)     \
  X(dotprod,      "neon",      "dotprod",      1, 20, "arm.FEAT_DotProd",    43)    \
  X(i8mm,         "neon",      "i8mm",         2, 13, "arm.FEAT_I8MM",       66)    \
  X(bf16,         "neon",      "bf16",         2, 14, "arm.FEAT_BF16",       68)    \
  X(sve,          "neon,fp16", "sve",          1, 22, "",                    46)    \
  X(sve2,         "sve",       "sve2",         2, 1,  "",                    47)    \
  X(sve2_aes,     "sve2",      "sve2-aes",     2, 2,  "",                    49)    \
  X(sve2_bitperm, "sve2",      "sve2-bitperm", 2, 4,  "",                    51)    \
  X(sve2_sha3,    "sve2",      "sve2-sha3",    2, 5,  "",                    55)    \
  X(sve2_sm4,     "sve2",      "sve2-sm4",     2, 6,  "",                    56)    \
  X(sve2p1,       "sve2",      "sve2p1",       2, 36, "",                    48)    \
  X(f32mm,        "sve",       "f32mm",        2, 10, "",                    58)    \
  X(f64mm,        "sve",       "f64mm",        2, 11, "",                    59)    \
  X(sve_128,      "sve",       "sve_128",      1, 22, "",                    0)     \
  X(sve_256,      "sve",       "sve_256",      1, 22, "",                    0)     \
  X(sve_512,      "sve",       "sve_512",      1, 22, "",                    0)     \
  X(sme,          "bf16",      "sme",          2, 23, "arm.FEAT_SME",        0)     \
  X(sme_i16i64,   "sme",       "sme-i16i64",   2, 24, "arm.FEAT_SME_I16I64", 0)     \
  X(sme_f64f64,   "sme",       "sme-f64f64",   2, 25, "arm.FEAT_SME_F64F64", 0)     \
  X(sme2,         "sme",       "sme2",         2, 37, "arm.FEAT_SME2",       0)     \
  X(sme2p1,       "sme2",      "sme2p1",       2, 38, "arm.FEAT_SME2p1",     0)     \
  X(fp16fml,      "fp16",      "fp16fml",      1, 23, "arm.FEAT_FHM",        0)     \
  X(fcma,         "neon",      "fcma",         1, 14, "arm.FEAT_FCMA",       0)     \
  X(jscvt,        "",          "jscvt",        1, 13, "arm.FEAT_JSCVT",      44)    \
  X(frintts,      "",          "frintts",      2, 8,  "arm.FEAT_FRINTTS",    0)     \
  X(flagm,        "",          "flagm",        1, 27, "arm.FEAT_FlagM",      0)     \
  X(rcpc,         "",          "rcpc",         1, 15, "arm.FEAT_LRCPC",      45)    \
  X(rng,          "",          "rng",          2, 16, "",                    0)     \
  X(cssc,         "",          "cssc",         2, 34, "arm.FEAT_CSSC",       0)     \
  X(mops,         "",          "mops",         2, 43, "",                    0)

// Both architectures have features of these names. A row has the columns of both.
#define EC_DETAIL_SHARED_FEATURES(X)                                                \
  X(aes,    "", "aes",    1, 0, ecx, 25,   1, 3,  "arm.FEAT_AES",        30)        \
  X(sha512, "", "sha512", 7, 1, eax, 0,    1, 21, "arm.FEAT_SHA512",     65)        \
  X(sm3,    "", "sm3",    7, 1, eax, 1,    1, 18, "",                    0)         \
  X(sm4,    "", "sm4",    7, 1, eax, 2,    1, 19, "",                    0)

#define EC_DETAIL_CPU_FEATURES(X) \
  EC_DETAIL_X86_FEATURES(X) EC_DETAIL_X86_LEVELS(X) EC_DETAIL_ARM_FEATURES(X) EC_DETAIL_SHARED_FEATURES(X)
// clang-format on
