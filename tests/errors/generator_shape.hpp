#include <ec/specialize.hpp>
#include <vector>
EC_BUNDLE int f(int n, const std::vector<int>& v);
inline auto code(int n, ec::gen::value<int> x) { return x * n; }
EC_GENERATOR(f) inline int plain(int n, const std::vector<int>&) { return n; }
EC_GENERATOR(f) inline auto dangles(int n, const std::vector<int>&) {
  return ec::gen::specialize<code>(n).drive([&](auto kernel) { return kernel(n); });
}
EC_GENERATOR(f) auto apart(int n, const std::vector<int>&) { return n; }
// error 5:28: generator 'plain' cannot be used: it must return ec::gen::specialize
// error 7:45: this body runs after 'dangles' has returned, when 'n' is gone
// error 9:22: generator 'apart' is compiled with the generated file; make it inline
