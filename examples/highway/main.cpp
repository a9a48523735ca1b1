// Runs every variant that this CPU allows, and fails if one disagrees.
#include <ec/introspect.hpp>
#include <iostream>
#include <vector>

#include "dot.hpp"

int main() {
  const std::vector<float> a(1001, 0.5F);
  const std::vector<float> b(1001, 4.0F);
  const auto& dot = ec::bundle_of<blas::dot>();
  std::cout << dot.explain(a, b) << "\n";
  bool right = blas::dot(a, b) == 2002;
  for (const ec::variant& each : dot.applicable(a, b)) {
    const float result = dot.call(each, a, b);
    std::cout << each << " gives " << result << "\n";
    right = right && result == 2002;
  }
  return right ? 0 : 1;
}
