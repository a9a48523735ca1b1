#include <ec/bundle.hpp>
EC_BUNDLE int sum(int n);
EC_VARIANT(sum) int any(int n);
EC_VARIANT(sum) EC_REQUIRES(n < 4, n > 8) int g(int n);
EC_VARIANT(sum) EC_REQUIRES(ec::cpu.avx2, ec::cpu.neon) int h(int n);
EC_VARIANT(sum) EC_REQUIRES(ec::setting("a") == "x", ec::setting("a") == "y") int i(int n);
EC_VARIANT(sum) EC_REQUIRES(n == 1) EC_RANK(-1) int j(int n);
// warning 4:47: variant 'g' can never run
// warning 5:61: variant 'h' can never run
// warning 6:83: variant 'i' can never run
// note 7:53: unless it is asked for by name
