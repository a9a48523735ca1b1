#include <ec/bundle.hpp>
EC_BUNDLE int f(int n);
EC_VARIANT(f) int g(int n);
int roll();
struct inputs { int n = roll(); };
EC_ADAPTER(f) inputs make(unsigned long metric);
// note 6:22: 'make' cannot be used: it needs 'roll', which only a source file defines
