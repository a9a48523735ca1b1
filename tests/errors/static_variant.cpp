#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
EC_VARIANT(sum) static int g(int n) { return n; }
namespace { EC_VARIANT(sum) int h(int n) { return n; } }
// error 3:28: remove 'static'
// error 4:33: is in an unnamed namespace
