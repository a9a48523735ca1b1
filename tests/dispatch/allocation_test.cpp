// A program of its own, because it replaces operator new.
#include <algorithm>
#include <cstdlib>
#include <ec/strategy.hpp>
#include <new>

#include "tests/dispatch/behaviour.hpp"
#include "tests/forms/members.hpp"
#include "tests/forms/targets.hpp"
#include "tests/support/check.hpp"

namespace {
std::size_t allocations = 0;
}

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  void* memory = std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

TEST_CASE("warm calls allocate nothing, whether they lease, fall back or neither") {
  ec::define_resource("dma", 1);
  const demo::action nothing = [] {};
  const auto calls = [&] { return demo::pick(100).size() + demo::transfer(nothing).size(); };
  const std::size_t cold = allocations;
  const std::size_t expected = calls();
  const std::size_t warm = allocations;
  const std::size_t again = calls();
  const std::size_t after = allocations;
  CHECK(warm > cold);
  CHECK(after == warm);
  CHECK(again == expected);
}

TEST_CASE("nor do strategies, introspection's calls, or a lease of cores and its loop") {
  const auto& bundle = ec::bundle_of<forms::ranged>();
  const ec::variant leasing = bundle.find("ranged_leasing");
  const forms::filter threaded(10);
  const auto calls = [&] {
    std::string_view all[] = {bundle.select(1).name(),
                              bundle.resolve(1)(1),
                              forms::ranged(-2),
                              bundle.call(leasing, -2),
                              bundle.call(bundle.select(0), 0),
                              ""};
    const ec::strategy_scope steer(bundle, [](int /*n*/) { return "ranged_any"; });
    all[5] = forms::ranged(1);
    return std::ranges::count(all, "any") + std::ssize(forms::circle().draw(1)) +
           std::ssize(threaded.run({}));
  };
  const auto expected = calls();
  const std::size_t warm = allocations;
  const auto again = calls();
  CHECK(allocations - warm == 0);
  CHECK(again == expected);
}
