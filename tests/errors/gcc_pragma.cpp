#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
#pragma GCC push_options
#pragma GCC target("avx2")
EC_VARIANT(sum) EC_REQUIRES(ec::cpu.avx2) int guarded(int n);
EC_VARIANT(sum) int unguarded(int n);
#pragma GCC pop_options
#if 0
#pragma GCC target("avx2")
#endif
EC_VARIANT(sum) int any(int n);
#ifndef __clang__
_Pragma("GCC target(\"avx\")")
#endif
EC_VARIANT(sum) int only_for_gcc(int n);
// error 6:21: is under '#pragma GCC target'
// error 15:21: is under '#pragma GCC target'
