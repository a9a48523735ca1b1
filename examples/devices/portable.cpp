#include "scale.hpp"

EC_VARIANT(scale)
void scale_portable(std::span<float> v, float factor) {
  for (float& x : v) x *= factor;
}
