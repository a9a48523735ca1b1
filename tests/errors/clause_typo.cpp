#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
EC_VARIANT(sum) EC_REQUIRES(count > 0,
                            cuont < 9) int g(int count);
EC_VARIANT(sum) EC_REQUIRES(n > 0) int h(int size);
EC_VARIANT(sum) EC_REQUIRES(ec::cpu.avx512) int i(int n);
EC_VARIANT(sum) EC_REQUIRES(n >) int j(int n);
// error 4:29: undeclared identifier 'cuont'; did you mean 'count'?
// error 5:29: the parameters of 'h' are: size
// error 6:37: avx512f
// error 7:17: expected expression
