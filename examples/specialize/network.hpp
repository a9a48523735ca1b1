#pragma once

#include <ec/specialize.hpp>

#include "median.hpp"

namespace smoothing {

namespace gen = ec::gen;

/// One row. The plain loops and the vector are gone by the time that the kernel runs, and so is
/// every exchange that the middle value does not depend on.
inline void network_code(std::size_t window, gen::value_range<int> range, gen::span<const int> in,
                         gen::index stride, gen::span<int> out) {
  gen::for_each(out.size(), [&](gen::index x) {
    // With a range of 0 to 255, a lane is a byte.
    std::vector<gen::value<int>> wires;
    for (std::size_t i = 0; i < window * window; ++i) {
      wires.push_back(
          gen::clamp(in[(i / window * stride) + x + (i % window)], range.low, range.high));
    }
    for (std::size_t round = 0; round < wires.size(); ++round) {
      for (std::size_t i = round % 2; i + 1 < wires.size(); i += 2) {
        const auto lesser = gen::min(wires[i], wires[i + 1]);
        wires[i + 1] = gen::max(wires[i], wires[i + 1]);
        wires[i] = lesser;
      }
    }
    out[x] = wires[wires.size() / 2];
  });
}

EC_GENERATOR(median)
EC_REQUIRES(window <= 7)
EC_RANK(-1)
inline auto median_network(picture in, result out, std::size_t window, int low, int high) {
  return gen::specialize<network_code>(window, gen::value_range{low, high}).drive([=](auto row) {
    for (std::size_t y = 0; y < out.height; ++y) {
      row({in.row(y), ((window - 1) * in.stride) + in.width}, in.stride, {out.row(y), out.width});
    }
  });
}

}  // namespace smoothing
