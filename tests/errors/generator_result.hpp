#include <ec/specialize.hpp>
EC_BUNDLE int f(int n);
EC_GENERATOR(f) inline int plain(int n) { return n; }
// error 3:28: generator 'plain' cannot be used: it must return ec::gen::specialize
