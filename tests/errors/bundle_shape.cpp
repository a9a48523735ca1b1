#include <ec/bundle.hpp>
EC_BUNDLE int defined(int n) { return n; }
EC_BUNDLE int dots(int n, ...);
template <class T> EC_BUNDLE T generic(T n);
struct hidden {};
EC_BUNDLE int uses(hidden h);
// error 2:15: has a body
// error 3:15: '...'
// error 4:32: in a source file; move it to a header
// error 6:15: uses the type 'hidden'
