#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
// error 2:15: has no variants; mark a function with EC_VARIANT(sum)
