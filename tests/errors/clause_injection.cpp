#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
EC_VARIANT(sum) EC_REQUIRES(n}; int x[] = {1) int g(int n);
// error 3:17: is not a list of expressions
