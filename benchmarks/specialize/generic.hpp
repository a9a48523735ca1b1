#pragma once

#include <cstdint>
#include <ec/lib/views.hpp>

namespace peer {

/// The convolution that one would write, at -O3. It leaves the borders out, to its advantage.
void convolve(ec::lib::image_view<const std::uint8_t> in, ec::lib::image_view<std::uint8_t> out,
              ec::lib::matrix_view<const float> kernel);

}  // namespace peer
