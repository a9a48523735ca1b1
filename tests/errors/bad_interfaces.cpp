#include <ec/bundle.hpp>
EC_BUNDLE int f(int n);
EC_VARIANT(f) int g(int n);
EC_INTERFACE(f) int wider(long n);
EC_INTERFACE(f) int same(int n);
EC_INTERFACE(same) int twice(int n);
EC_VARIANT(same) int h(int n);
// error 4:14: interface 'wider' cannot lead to 'f': parameter 1 is 'long', and should be 'int'
// error 6:14: that is an interface too
// error 7:12: name that instead: EC_VARIANT(f)
