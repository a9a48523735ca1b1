// Makes one Highway body a variant for each target. Include this before any Highway header.
// See docs/simd.md.
#pragma once

#include <ec/bundle.hpp>

#ifdef HWY_TARGETS
#error "include <ec/highway.hpp> before any Highway header"
#endif

// ecbundle reads the file with clang, and another compiler may build it, so both must arrive at the
// same targets. Left alone, Highway 1.0 falls back on EMU128 for clang and on SCALAR for g++ 12,
// and adds SVE and a crypto-only NEON for g++ alone.
#define HWY_BROKEN_EMU128 1
#define HWY_COMPILE_ALL_ATTAINABLE
#ifdef __aarch64__
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif

/// In place of EC_VARIANT, on a function in `namespace HWY_NAMESPACE`.
#define EC_HIGHWAY_VARIANT(bundle) \
  EC_VARIANT(bundle)               \
  EC_DETAIL_HIGHWAY_CLAUSE(HWY_NAMESPACE)

// The x86 targets have target attributes, from which ecbundle takes their requirements.
#ifdef __aarch64__
#define EC_DETAIL_HIGHWAY_CLAUSE(target) EC_DETAIL_HIGHWAY_PASTE(target)
#define EC_DETAIL_HIGHWAY_PASTE(target) EC_DETAIL_HIGHWAY_##target
#define EC_DETAIL_HIGHWAY_N_SCALAR
#define EC_DETAIL_HIGHWAY_N_NEON EC_REQUIRES(ec::cpu.neon)
#define EC_DETAIL_HIGHWAY_N_SVE EC_REQUIRES(ec::cpu.sve)
#define EC_DETAIL_HIGHWAY_N_SVE2 EC_REQUIRES(ec::cpu.sve2)
// The fixed-width targets are right only at their width, which no clause can test.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SVE_256 | HWY_SVE2_128)
#endif
#else
#define EC_DETAIL_HIGHWAY_CLAUSE(target)
#endif
