// One body; Highway compiles it for each target, and each copy is a variant.
#include "dot.hpp"

#define EC_HIGHWAY_FILE "dot.cpp"  // This file, as the include path finds it.
#include <ec/highway_targets.hpp>

HWY_BEFORE_NAMESPACE();
namespace blas::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

EC_HIGHWAY_VARIANT(dot)
float dot_simd(std::span<const float> a, std::span<const float> b) {
  const hn::ScalableTag<float> d;
  auto sums = hn::Zero(d);
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= a.size(); i += hn::Lanes(d)) {
    sums = hn::MulAdd(hn::LoadU(d, &a[i]), hn::LoadU(d, &b[i]), sums);
  }
  float sum = hn::GetLane(hn::SumOfLanes(d, sums));
  for (; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace blas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
