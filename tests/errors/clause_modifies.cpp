#include <ec/bundle.hpp>
EC_BUNDLE int sum(int& n);
EC_VARIANT(sum) EC_REQUIRES(n = 3) int g(int& n);
// error 3:29: a clause must not change anything
