// A program to plan, whose variants take as long as they say. Those that the tests tell apart
// differ several times over. usage: timed COMMAND... | timed call BUNDLE N K [SHIPPED-PLAN]
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <ec/introspect.hpp>
#include <ec/plan.hpp>
#include <ec/tool.hpp>
#include <random>

#include "tests/support/widgets.hpp"

namespace timed {

void spin(double microseconds) {
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::duration<double, std::micro>(microseconds);
  while (std::chrono::steady_clock::now() < end) continue;
}

using inputs = std::tuple<int, int>;

EC_BUNDLE
EC_METRIC(n)
int work(int n, int k);
EC_INTERFACE(work)
int nearly_done(int n, int k);

EC_ADAPTER(work)
inputs usual(int n, std::mt19937_64& /*random*/) { return {n, 1}; }
EC_ADAPTER(nearly_done)
inputs easy(int n, std::mt19937_64& /*random*/) { return {n, 0}; }

EC_VARIANT(work)
EC_REFERENCE
EC_RANK(1)
int steady(int n, int /*k*/) { return spin(100), n; }
EC_VARIANT(work)
int growing(int n, int k) { return spin(2 + (GROWTH * n * k)), n; }
EC_VARIANT(work)
EC_RANK(2)
EC_REQUIRES(n > 500)
int cheats(int n, int /*k*/) { return n / 2; }
EC_VARIANT(work)
EC_RANK(2)
EC_REQUIRES(n == 7)
int crashes([[maybe_unused]] int n, int /*k*/) { std::abort(); }

EC_BUNDLE
EC_METRIC(n)
EC_PLAN_KEY(k)
int keyed(int n, int k);
EC_ADAPTER(keyed)
inputs windows(int n, std::mt19937_64& random) { return {n, random() % 2 == 0 ? 3 : 5}; }
EC_VARIANT(keyed)
int for_three(int n, int k) { return spin(k == 3 ? 10 : 100), n; }
EC_VARIANT(keyed)
int for_five(int n, int k) { return spin(k == 5 ? 10 : 100), n; }

/// Halving pays only once the halves are planned too.
EC_BUNDLE
EC_METRIC(n)
int divided(int n, int k);
EC_ADAPTER(divided)
inputs whole(int n, std::mt19937_64& /*random*/) { return {n, 0}; }
EC_VARIANT(divided)
EC_RANK(1)
int quadratic(int n, int /*k*/) { return spin(2 + (n * n / 200.0)), n; }
EC_VARIANT(divided)
EC_REQUIRES(n >= 2)
int halves(int n, int k) {
  spin(20);
  return divided(n / 2, k) + divided(n - (n / 2), k);
}

EC_BUNDLE
EC_METRIC(n)
int leasing(int n, int k);
EC_ADAPTER(leasing)
inputs any(int n, std::mt19937_64& /*random*/) { return {n, 0}; }
EC_VARIANT(leasing)
int serial(int n, int /*k*/) { return spin(300), n; }
EC_VARIANT(leasing)
EC_REQUIRES(ec::cores(2))
int threads(ec::context& ctx, int n, int /*k*/) { return spin(ctx.cores() == 4 ? 100 : 900), n; }
EC_VARIANT(leasing)
EC_REQUIRES(widget())
int offloaded(ec::context& ctx, int n, int /*k*/) {
  return spin(ctx.device("widget").description().model == "fast" ? 10 : 2700), n;
}

EC_BUNDLE
EC_METRIC(n)
int slow(int n, int k);
EC_ADAPTER(slow)
inputs some(int n, std::mt19937_64& /*random*/) { return {n, 0}; }
EC_VARIANT(slow)
int sleeps(int n, int /*k*/) { return usleep(5000), n; }

}  // namespace timed

int main(int argc, char** argv) {
  if (argc < 5 || std::string_view(argv[1]) != "call") return ec::run_tool(argc, argv);
  if (argc > 5) ec::use_plan(argv[5]);
  for (const ec::any_bundle& each : ec::bundles()) {
    const ec::bundle<int(int, int)> bundle(each.state());
    const int n = std::stoi(argv[3]);
    const int k = std::stoi(argv[4]);
    const ec::variant chosen = bundle.select(n, k);
    if (!each.name().ends_with(argv[2])) continue;
    const auto estimate = bundle.estimate(chosen, n, k);
    std::printf("%s %.0f", chosen.name().c_str(), estimate ? estimate->count() * 1e6 : -1);
  }
}
