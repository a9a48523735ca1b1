#include <cstdio>
#include <ec/observer.hpp>

#include "critical_path.hpp"
#include "jobs.hpp"

int main() {
  ec::define_resource("accelerator", 1);
  const ec::observer log([](const ec::decision& made) {
    std::printf("%-18s %6.0f  %8.1f us\n", made.variant.name().c_str(), *made.metric,
                made.duration.count() * 1e6);
  });

  const auto& primes = ec::bundle_of<count_primes>();
  std::vector<ec::bound<int>> calls;
  critical_path_scheduler scheduler;
  for (int i = 1; i <= 6; ++i) scheduler.submit(calls.emplace_back(primes.bind(i * 100'000)));
  scheduler.run(2);
  std::printf("%d primes below 100000\n", calls.front().get());

  ec::set("power", "battery");
  std::printf("on battery: %s\n", primes.select(1000).name().c_str());
}
