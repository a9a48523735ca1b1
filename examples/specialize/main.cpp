// Finds the edges in a stream of frames, which speeds up by itself; then takes medians by a
// strategy.
#include <chrono>
#include <cstdio>
#include <ec/introspect.hpp>
#include <ec/lib/filter2d.hpp>
#include <ec/specialize.hpp>
#include <random>

#include "median.hpp"
#include "pipeline.hpp"

namespace {

constexpr std::size_t width = 1024;
constexpr std::size_t height = 768;

template <class Action>
double milliseconds(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// Returns whether the last frame came out as the first did.
bool find_edges(const std::vector<std::uint8_t>& frame) {
  const auto filter = [](auto in, auto out, auto weights) { ec::lib::filter2d(in, out, weights); };
  smoothing::edge_pipeline first{width, height};
  first.run(frame, filter);
  smoothing::edge_pipeline later{width, height};
  for (int frames = 200; frames <= 1000; frames += 200) {
    const double taken = milliseconds([&] {
      for (int i = 0; i < 200; ++i) later.run(frame, filter);
    });
    std::printf("to frame %4d: %.3f ms each, %zu kernels\n", frames, taken / 200,
                ec::gen::current_statistics().kernels);
  }
  return first.across == later.across && first.down == later.down;
}

/// Returns whether the choice agrees with plain selection.
bool take_median(const std::vector<std::uint8_t>& frame, std::size_t window, int gain) {
  constexpr std::size_t rows = 64;
  std::vector<int> pixels(frame.begin(), frame.begin() + (width * rows));
  for (int& each : pixels) each *= gain;
  std::vector<int> chosen(pixels.size());
  std::vector<int> plain(pixels.size());
  const smoothing::picture in{pixels.data(), width, rows};
  smoothing::result out{chosen.data(), width + 1 - window, rows + 1 - window};

  const auto& bundle = ec::bundle_of<smoothing::median>();
  const ec::variant used = bundle.prepare(in, out, window, 0, 255 * gain).variant();
  const double taken = milliseconds([&] { smoothing::median(in, out, window, 0, 255 * gain); });
  out.data = plain.data();
  const double usual = milliseconds(
      [&] { bundle.call(bundle.find("median_select"), in, out, window, 0, 255 * gain); });
  std::printf("window %zu, up to %d: %s, %.2f ms against %.2f\n", window, 255 * gain,
              used.name().c_str(), taken, usual);
  return chosen == plain;
}

}  // namespace

int main() {
  std::vector<std::uint8_t> frame(width * height);
  std::minstd_rand noise;
  for (std::uint8_t& each : frame) each = static_cast<std::uint8_t>(noise() >> 8);
  bool agrees = find_edges(frame);
  for (const std::size_t window : {3U, 5U, 7U}) {
    for (const int gain : {1, 257}) agrees = take_median(frame, window, gain) && agrees;
  }
  std::puts(agrees ? "all results agree" : "results differ");
  return agrees ? 0 : 1;
}
