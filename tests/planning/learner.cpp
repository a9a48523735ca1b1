// A program whose bundles learn, or are planned by a meter. Where a variant is slow, it is so many
// times over. usage: learner COMMAND... | learner first|train|save|cores|device
#include <cstdio>
#include <ec/introspect.hpp>
#include <ec/plan.hpp>
#include <ec/tool.hpp>

#include "base/clock.hpp"
#include "tests/support/widgets.hpp"

namespace learner {

using ec::detail::now;

double joules = 0;

void spin(double microseconds) {
  for (const double end = now() + (microseconds / 1e6); now() < end;) continue;
}

EC_BUNDLE
EC_LEARNS EC_METRIC(n)
int asked(int n);
EC_VARIANT(asked)
EC_RANK(2)
EC_REFERENCE
int asked_slow(int n) { return spin(200), n; }
EC_VARIANT(asked)
EC_RANK(1)
int asked_quick(int n) { return spin(20), n; }
EC_VARIANT(asked)
int asked_wrong(int n) { return n == 9 ? 0 : n; }
EC_ADAPTER(asked)
int any_size(int n) { return n; }

EC_BUNDLE
EC_METRIC(n)
int unasked(int n);
EC_VARIANT(unasked)
EC_RANK(1)
int unasked_slow(int n) { return spin(200), n; }
EC_VARIANT(unasked)
int unasked_quick(int n) { return n; }

EC_BUNDLE
int sizeless();
EC_VARIANT(sizeless)
EC_RANK(1)
int sizeless_slow() { return spin(200), 0; }
EC_VARIANT(sizeless)
int sizeless_quick() { return 1; }

/// Returns its cores, and is quick on two.
EC_BUNDLE
EC_LEARNS EC_METRIC(n)
std::size_t shared(int n);
EC_VARIANT(shared)
EC_REQUIRES(ec::cores(1))
std::size_t shared_out(ec::context& ctx, int /*n*/) {
  return spin(ctx.cores() == 2 ? 10 : 300), ctx.cores();
}
EC_VARIANT(shared)
std::size_t shared_alone(int /*n*/) { return spin(300), 0; }

EC_BUNDLE
EC_LEARNS EC_METRIC(n)
int offloaded(int n);
EC_VARIANT(offloaded)
EC_RANK(1)
int on_host(int /*n*/) { return spin(200), 0; }
EC_VARIANT(offloaded)
EC_REQUIRES(widget())
int on_widget(int /*n*/) { return 1; }

EC_BUNDLE
EC_METRIC(n)
int metered(int n);
EC_VARIANT(metered)
int hasty(int n) { return joules += 5 * (n + 1), n; }
EC_VARIANT(metered)
int thrifty(int n) { return spin(20), joules += n + 1, n; }
EC_ADAPTER(metered)
int any_amount(int n) { return n; }

template <auto Bundle, class... Args>
auto after_calls(double seconds, Args... args) {
  for (const double end = now() + seconds; now() < end;) Bundle(args...);
  return ec::bundle_of<Bundle>().select(args...).name();
}

}  // namespace learner

int main(int argc, char** argv) try {
  using namespace learner;
  const std::string command = argc > 1 ? argv[1] : "";
  if (std::getenv("METER") != nullptr) ec::use_meter("joules", [] { return joules; });
  if (command == "first") {
    std::puts(ec::bundle_of<asked>().explain(100).str().c_str());
    std::puts(ec::bundle_of<metered>().explain(100).str().c_str());
  } else if (command == "train" || command == "save") {
    const std::string all = after_calls<asked>(0.1, 100) + " " + after_calls<unasked>(0.1, 100) +
                            " " + after_calls<sizeless>(0.1);
    std::printf("%s", all.c_str());
    if (command == "save") ec::save_learned();
  } else if (command == "cores") {
    after_calls<shared>(0.2, 1);
    int on_two = 0;
    for (int i = 0; i < 100; ++i) on_two += shared(1) == 2 ? 1 : 0;
    return on_two > 50 ? 0 : 1;
  } else if (command == "device") {
    std::printf("%s", after_calls<offloaded>(1, 1).c_str());
  } else {
    return ec::run_tool(argc, argv);
  }
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 3;
}
