#include "benchmarks/specialize/generic.hpp"

#include <algorithm>

namespace peer {

void convolve(ec::lib::image_view<const std::uint8_t> in, ec::lib::image_view<std::uint8_t> out,
              ec::lib::matrix_view<const float> kernel) {
  for (std::size_t y = 0; y + kernel.rows <= in.height; ++y) {
    for (std::size_t x = 0; x + kernel.columns <= in.width; ++x) {
      float sum = 0;
      for (std::size_t i = 0; i < kernel.rows; ++i) {
        for (std::size_t j = 0; j < kernel.columns; ++j) {
          sum += kernel(i, j) * static_cast<float>(in(x + j, y + i));
        }
      }
      out(x + (kernel.columns / 2), y + (kernel.rows / 2)) =
          static_cast<std::uint8_t>(std::clamp(sum + 0.5F, 0.0F, 255.0F));
    }
  }
}

}  // namespace peer
