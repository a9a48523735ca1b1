#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
EC_VARIANT(sum) EC_TARGETS(x86_64_v3, avx521f) int misspelt(int n) { return n; }
static int calls;
EC_VARIANT(sum) EC_TARGETS() int counting(int n) { return n + ++calls; }
EC_BUNDLE EC_TARGETS() int misplaced(int n);
// error 3:39: did you mean 'avx512f'
// error 5:34: cannot have a copy of 'calls'
// error 6:11: EC_TARGETS belongs on a variant
