// Compiles the rest of the including file once for each Highway target. See docs/simd.md.
//
//   #define EC_HIGHWAY_FILE "dot.cpp"  // This file, as the include path finds it.
//   #include <ec/highway_targets.hpp>
//
// It has no include guard, since each of those passes comes through here.
#ifndef EC_HIGHWAY_FILE
#error "define EC_HIGHWAY_FILE as this file's name before including <ec/highway_targets.hpp>"
#endif

#include <ec/highway.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE EC_HIGHWAY_FILE
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
