#include <ec/specialize.hpp>
EC_BUNDLE int f(int n);
inline auto code(int n, ec::gen::value<int> x) { return x * n; }
EC_GENERATOR(f) inline auto dangles(int n) {
  return ec::gen::specialize<code>(n).drive([&](auto kernel) { return kernel(n); });
}
EC_GENERATOR(f) auto apart(int n) { return n; }
// error 5:45: this body runs after 'dangles' has returned, when 'n' is gone
// error 7:22: generator 'apart' is compiled with the generated file; make it inline
