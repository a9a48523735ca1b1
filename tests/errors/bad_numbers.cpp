#include <ec/bundle.hpp>
EC_BUNDLE EC_METRIC(s) EC_TOLERANCE(-1, 0.5) int sum(const char* s);
EC_VARIANT(sum) EC_RANK(*s) int g(const char* s);
// error 2:21: EC_METRIC takes a number
// error 2:37: a tolerance is a constant, zero or more
// error 3:25: EC_RANK takes a constant
