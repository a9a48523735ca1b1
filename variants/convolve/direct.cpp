#include "variants/convolve/variants.hpp"

#define EC_HIGHWAY_FILE "variants/convolve/direct.cpp"
#include <ec/highway_targets.hpp>

#include "variants/common/weighted_sum-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {

EC_HIGHWAY_VARIANT(convolve)
void convolve_direct(samples_in signal, samples_in kernel, samples_out out) {
  const auto copies = admit_convolution(signal, kernel, out);
  constexpr std::size_t piece = 1024;
  const std::size_t taps = kernel.size();
  const std::size_t excess = taps + hn::Lanes(hn::ScalableTag<float>());
  const scratch<float> room(std::min(piece, out.size()) + excess);
  for (std::size_t i = 0; i < out.size(); i += piece) {
    const std::size_t count = std::min(piece, out.size() - i);
    const float* newest = stretch_of(signal, i, taps / 2, count + excess, room.data()) + taps - 1;
    weighted_sum(taps, [=](std::size_t j) { return tap{newest - j, kernel[j]}; }, &out[i], count);
  }
}

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
