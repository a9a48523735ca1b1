// Kernels that do next to nothing, so that finding them is what is timed.
#pragma once

#include <ec/specialize.hpp>

namespace lookups {

EC_BUNDLE
float by_number(float x, int n);

EC_BUNDLE
float by_weights(float x, std::span<const float> weights);

float direct(float x, int n);

EC_GENERATOR(by_number)
inline auto number_generated(float x, int n) {
  return ec::gen::specialize([](int key, ec::gen::value<float> y) { return y + key; }, n).call(x);
}

EC_GENERATOR(by_weights)
inline auto weights_generated(float x, std::span<const float> weights) {
  const auto code = [](std::span<const float> key, ec::gen::value<float> y) { return y + key[0]; };
  return ec::gen::specialize(code, weights).call(x);
}

}  // namespace lookups
