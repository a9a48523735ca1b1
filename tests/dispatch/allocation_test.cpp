// A program of its own, because it replaces operator new.
#include <cstdlib>
#include <new>

#include "tests/dispatch/behaviour.hpp"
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
