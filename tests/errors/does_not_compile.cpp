#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
EC_VARIANT(sum) int g(int n) { return n + missing; }
// error 3:43: undeclared identifier 'missing'
