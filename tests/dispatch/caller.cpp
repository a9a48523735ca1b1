// Prints which variants run, under whatever environment a test gives it.
#include <cstdio>
#include <filesystem>

#include "tests/dispatch/behaviour.hpp"

namespace {

/// Calls a bundle after the generated file's own destructors have run.
[[gnu::destructor(101)]] void at_the_very_end() { std::printf(" %lu\n", demo::factorial(3)); }

}  // namespace

int main() {
  ec::define_resource("dma", 1);
  for (const int n : {1, 10, 100}) std::printf("%s ", demo::pick(n).c_str());
  const std::filesystem::directory_iterator threads("/proc/self/task");
  std::printf("%s threads=%td", demo::transfer([] {}).c_str(),
              std::distance(begin(threads), end(threads)));
}
