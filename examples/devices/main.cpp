#include <algorithm>
#include <ec/introspect.hpp>
#include <iostream>
#include <vector>

#include "scale.hpp"

int main() {
  std::vector<float> v(100'000, 2);
  std::cout << ec::bundle_of<scale>().explain(v, 1.5F) << "\n";
  scale(v, 1.5F);
  const bool right = std::ranges::all_of(v, [](float x) { return x == 3; });
  std::cout << (right ? "right\n" : "WRONG\n");
  return right ? 0 : 1;
}
