#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n) noexcept;
EC_VARIANT(sum) EC_REQUIRES(n > 0) int g(int n);
extern "C" EC_BUNDLE int c(int n);
EC_VARIANT(c) EC_MAY_DECLINE int h(int n);
// error 2:15: is noexcept, so it cannot throw ec::no_variant; add an unconditional variant
// error 4:26: is extern "C"
