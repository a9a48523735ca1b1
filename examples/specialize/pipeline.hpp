// Edge detection as three calls of one convolution, which differ only in their weights.
#pragma once

#include <cstdint>
#include <ec/lib/views.hpp>
#include <vector>

namespace smoothing {

struct edge_pipeline {
  static constexpr float gaussian[] = {1 / 16.0F, 2 / 16.0F, 1 / 16.0F, 2 / 16.0F, 4 / 16.0F,
                                       2 / 16.0F, 1 / 16.0F, 2 / 16.0F, 1 / 16.0F};
  static constexpr float vertical[] = {-1, 0, 1, -2, 0, 2, -1, 0, 1};
  static constexpr float horizontal[] = {-1, -2, -1, 0, 0, 0, 1, 2, 1};

  std::size_t width;
  std::size_t height;
  std::vector<std::uint8_t> smooth = std::vector<std::uint8_t>(width * height);
  std::vector<std::uint8_t> across = smooth;
  std::vector<std::uint8_t> down = smooth;

  /// `convolve` takes the arguments of `ec::lib::filter2d`.
  template <class Convolve>
  void run(const std::vector<std::uint8_t>& frame, const Convolve& convolve) {
    using ec::lib::image_view;
    const auto pass = [&](const auto& from, auto& to, const float* weights) {
      convolve(image_view<const std::uint8_t>{from.data(), width, height},
               image_view<std::uint8_t>{to.data(), width, height},
               ec::lib::matrix_view<const float>{weights, 3, 3});
    };
    pass(frame, smooth, gaussian);
    pass(smooth, across, vertical);
    pass(smooth, down, horizontal);
  }
};

}  // namespace smoothing
