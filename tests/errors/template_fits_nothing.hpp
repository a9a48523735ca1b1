#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
template <class T> EC_VARIANT(sum) int g(T* p) { return *p; }
// error 3:40: fits no overload
