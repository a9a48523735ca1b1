#include "tests/scheduling/calls.hpp"

#include <atomic>
#include <random>

#include "tests/support/widgets.hpp"

#define WORKS(name, ...) \
  std::string name(__VA_ARGS__ __VA_OPT__(, ) const body& work) { return work(#name), #name; }

namespace calls {

EC_VARIANT(anywhere)
EC_RANK(3)
EC_MAY_DECLINE
EC_TRAITS(quiet)
EC_REQUIRES(ec::resource("dma"))
WORKS(on_dma, int)
EC_VARIANT(anywhere)
EC_RANK(2)
EC_REQUIRES(n > 9, ec::resource("dma"), ec::resource("link", 2))
WORKS(on_link, [[maybe_unused]] int n)
EC_VARIANT(anywhere)
EC_RANK(1)
EC_REQUIRES(n > 99, ec::cores(2, 3))
std::string threaded(ec::context& ctx, [[maybe_unused]] int n, const body& /*work*/) {
  std::atomic<int> members = 0;
  ctx.run_on_all([&](ec::team& /*member*/) { ++members; });
  return "threaded " + std::to_string(members);
}
EC_VARIANT(anywhere)
WORKS(on_host, int)

EC_VARIANT(only_leasing)
EC_RANK(1)
EC_MAY_DECLINE
EC_REQUIRES(ec::resource("slow_unit"))
WORKS(slow_unit)
EC_VARIANT(only_leasing)
EC_MAY_DECLINE
EC_REQUIRES(ec::resource("fast_unit"))
WORKS(fast_unit)

EC_VARIANT(near)
EC_REQUIRES(widget())
std::string near_widget(ec::context& ctx, ec::buffer_view<const char> /*data*/) {
  return ctx.device("widget").name();
}
EC_VARIANT(near)
std::string near_host(ec::buffer_view<const char> /*data*/) { return "host"; }

EC_VARIANT(greedy)
EC_REQUIRES(ec::resource("fast_unit"), ec::resource("fast_unit"))
void twice() {}

EC_VARIANT(swap_in)
std::unique_ptr<int>& by_moving(std::unique_ptr<int> fresh, std::unique_ptr<int>& place) {
  return place = std::move(fresh);
}

EC_VARIANT(perform)
void by_calling(const std::function<void()>& action) { action(); }

EC_VARIANT(lasting)
void for_a_while(int /*kind*/, int& /*written*/, const std::function<void()>& action) { action(); }

EC_VARIANT(steered)
EC_REQUIRES(n > 9)
std::string big([[maybe_unused]] int n) { return "big"; }
EC_VARIANT(steered)
std::string first(int /*n*/) { return "first"; }
EC_VARIANT(steered)
std::string recursive(int n) { return "recursive " + steered(n); }
EC_VARIANT(steered)
std::string second(int /*n*/) { return "second"; }
EC_STRATEGY(steered)
std::string_view by_setting(int /*n*/) { return ec::setting("steer"); }

EC_VARIANT(extended)
EC_RANK(1)
EC_REQUIRES(n == 1)
long urgent(int n) { return 2L * n; }
EC_VARIANT(extended)
long plain(int n) { return 2L * n; }
EC_ADAPTER(extended)
int numbers(int n, std::mt19937_64& /*random*/) { return n; }

EC_VARIANT(width_of)
int of_first(const std::vector<picture>& all) { return all.front().size->width; }

}  // namespace calls
