#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
EC_VARIANT(sum) inline int g(int n) { return n; }
template <class T> EC_VARIANT(sum) T h(T n) { return n; }
// error 3:28: is inline in a source file
// error 4:38: is a template in a source file; move it to a header
