// The definition of one result of ec::lib::convolve.
#pragma once

#include "variants/common/border.hpp"

namespace ec::lib::detail {

EC_LIB_ANYWHERE inline float convolved_sample(const float* signal, std::size_t length,
                                              const float* kernel, std::size_t taps,
                                              std::size_t i) {
  float sum = 0;
  for (std::size_t j = 0; j < taps; ++j) {
    sum += kernel[j] * signal[replicated(i + ((taps - 1) / 2), j, length)];
  }
  return sum;
}

}  // namespace ec::lib::detail
