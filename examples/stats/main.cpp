#include <ec/introspect.hpp>
#include <iostream>
#include <vector>

#include "stats.hpp"

int main() {
  for (const std::size_t size : {10UL, 1000UL, 4'000'000UL}) {
    const std::vector<float> v(size, 0.25F);
    std::cout << "sum of " << size << " = " << static_cast<double>(stats::sum(v)) << "\n"
              << ec::bundle_of<stats::sum>().explain(v) << "\n\n";
  }
}
