#include "jobs.hpp"

#include <vector>

// Stands for a fast unit, of which there are few.
EC_VARIANT(count_primes)
EC_REQUIRES(ec::resource("accelerator"))
int primes_by_sieve(int limit) {
  std::vector<bool> composite(static_cast<std::size_t>(limit > 0 ? limit : 0));
  int count = 0;
  for (std::size_t n = 2; n < composite.size(); ++n) {
    if (composite[n]) continue;
    ++count;
    for (std::size_t multiple = n * n; multiple < composite.size(); multiple += n)
      composite[multiple] = true;
  }
  return count;
}

EC_VARIANT(count_primes)
EC_TRAITS(low_power)
int primes_by_division(int limit) {
  int count = 0;
  for (int n = 2; n < limit; ++n) {
    int divisor = 2;
    while (divisor <= n / divisor && n % divisor != 0) ++divisor;
    count += divisor > n / divisor ? 1 : 0;
  }
  return count;
}
