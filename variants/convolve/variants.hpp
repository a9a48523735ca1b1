// The portable variants of ec::lib::convolve, and what its others share with them.
#pragma once

#include <array>
#include <ec/lib/convolve.hpp>

#include "variants/common/bands.hpp"
#include "variants/convolve/sample.hpp"

namespace ec::lib::detail {

using samples_in = std::span<const float>;
using samples_out = std::span<float>;

inline void check_convolution(samples_in signal, samples_in kernel, samples_out out) {
  if (kernel.empty()) refuse("convolve", "the kernel is empty");
  if (signal.size() != out.size()) {
    refuse("convolve", "the signal has {} samples, but out has {}", {signal.size(), out.size()});
  }
}

[[nodiscard]] inline auto admit_convolution(samples_in& signal, samples_in& kernel,
                                            samples_out out) {
  check_convolution(signal, kernel, out);
  return std::array{keep_clear(signal, out), keep_clear(kernel, out)};
}

/// `count` samples from `index - back` on, with the ends replicated: in the signal itself if they
/// all lie within it, and otherwise in `room`.
inline const float* stretch_of(samples_in signal, std::size_t index, std::size_t back,
                               std::size_t count, float* room) {
  const std::size_t before = std::min(count, back - std::min(back, index));
  const std::size_t first = std::min(index - std::min(back, index), signal.size());
  const std::size_t within = std::min(count - before, signal.size() - first);
  if (within == count) return signal.data() + first;
  std::fill_n(room, before, signal.front());
  std::copy_n(signal.data() + first, within, room + before);
  std::fill(room + before + within, room + count, signal.back());
  return room;
}

EC_VARIANT(convolve)
EC_REQUIRES(signal.size() >= 1 << 13, signal.size() * (kernel.size() + 8) >= 1 << 20,
            signal.size() / 64 > kernel.size(), ec::cores(2))
EC_RANK(2)
inline void convolve_threads(context& ctx, samples_in signal, samples_in kernel, samples_out out) {
  const auto copies = admit_convolution(signal, kernel, out);
  // As an image that is one sample wide.
  filter_in_bands<float>(ctx, {signal.data(), 1, signal.size()}, {out.data(), 1, out.size()},
                         kernel.size() / 2,
                         [&](image_view<const float> band, image_view<float> result) {
                           convolve({band.data, band.height}, kernel, {result.data, result.height});
                         });
}

EC_VARIANT(convolve)
EC_REFERENCE
inline void convolve_portable(samples_in signal, samples_in kernel, samples_out out) {
  const auto copies = admit_convolution(signal, kernel, out);
  for (std::size_t i = 0; i < out.size(); ++i) {
    out[i] = convolved_sample(signal.data(), signal.size(), kernel.data(), kernel.size(), i);
  }
}

}  // namespace ec::lib::detail
