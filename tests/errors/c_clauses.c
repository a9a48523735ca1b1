#include <ec/annotations.h>
struct point { int x; };
EC_BUNDLE int f(struct point p, int count);
EC_VARIANT(f) EC_REQUIRES(cuont > 1) int a(struct point p, int count);
EC_VARIANT(f) EC_REQUIRES(ec::cpu.avx22) int b(struct point p, int count);
EC_VARIANT(f) EC_REQUIRES(ec::opencl()) int c(struct point p, int count);
EC_VARIANT(f) EC_REQUIRES(is_big(count)) int d(struct point p, int count);
EC_VARIANT(f) EC_REQUIRES(p) int e(struct point p, int count);
EC_VARIANT(f) EC_REQUIRES(count = 1) int g(struct point p, int count);
EC_VARIANT(f) EC_MAY_DECLINE int h(struct point p, int count);
EC_ADAPTER(f) int i(int size);
EC_BUNDLE int old();
// error 3:15: declared only in a source file
// error 4:27: did you mean 'count'?
// error 5:35: unknown CPU feature 'avx22'; did you mean 'avx2'?
// error 6:27: but no 'ec::opencl'
// error 7:27: undeclared function 'is_big'
// error 8:27: neither a condition nor a number
// error 9:27: a clause must not change anything
// error 10:1: EC_MAY_DECLINE needs C++
// error 11:1: EC_ADAPTER needs C++
// error 12:15: write '(void)'
