#include "benchmarks/specialize/lookups.hpp"

namespace lookups {

float direct(float x, int n) { return x + static_cast<float>(n); }

EC_VARIANT(by_number)
float number_portable(float x, int n) { return x + static_cast<float>(n); }

EC_VARIANT(by_weights)
float weights_portable(float x, std::span<const float> weights) { return x + weights[0]; }

}  // namespace lookups
