#include <ec/specialize.hpp>
EC_BUNDLE int f(int n);
EC_GENERATOR(f) inline auto captures(int n) {
  return ec::gen::specialize([n](ec::gen::value<int> x) { return x * n; }).call(1);
}
// error 4:19: the code must capture nothing
