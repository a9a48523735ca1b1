// Filters a PNG with ec::lib, and says which variant ran.
#include <charconv>
#include <chrono>
#include <cstdio>
#include <ec/introspect.hpp>
#include <ec/lib/edges.hpp>
#include <ec/lib/filter2d.hpp>
#include <ec/lib/median_filter.hpp>
#include <functional>

#include "picture.hpp"

namespace {

constexpr const char* usage = R"(usage: ec-filter IN.png OUT.png FILTER...
Applies the filters in turn to each colour, and keeps transparency as it is.
A filter is median=WINDOW (odd, up to 255), blur, sharpen, sobel or prewitt.
)";

using source = ec::lib::image_view<const std::uint8_t>;
using target = ec::lib::image_view<std::uint8_t>;
using weights = ec::lib::matrix_view<const float>;

/// Returns the name of the variant that it has run.
using filter = std::function<std::string(source, target)>;

template <auto* Function, class... Others>
filter calling(Others... others) {
  return [=](source in, target out) {
    Function(in, out, others...);
    return ec::bundle_of<Function>().select(in, out, others...).name();
  };
}

filter filter_named(std::string_view name) {
  constexpr void (*filter2d)(source, target, weights) = ec::lib::filter2d;
  static constexpr float blur[] = {.0625, .125, .0625, .125, .25, .125, .0625, .125, .0625};
  static constexpr float sharpen[] = {0, -1, 0, -1, 5, -1, 0, -1, 0};
  if (name == "blur") return calling<filter2d>(weights{blur, 3, 3});
  if (name == "sharpen") return calling<filter2d>(weights{sharpen, 3, 3});
  if (name == "sobel") return calling<ec::lib::sobel>();
  if (name == "prewitt") return calling<ec::lib::prewitt>();
  if (!name.starts_with("median=")) return nullptr;
  int window = 0;
  const auto [end, error] = std::from_chars(name.begin() + name.find('=') + 1, name.end(), window);
  if (error != std::errc() || end != name.end()) return nullptr;
  return calling<ec::lib::median_filter>(window);
}

void apply(const char* name, picture& image) {
  const filter run = filter_named(name);
  const std::size_t pixels = image.width * image.height;
  const std::size_t step = image.channels();
  std::vector<std::uint8_t> in(pixels);
  std::vector<std::uint8_t> out(pixels);
  std::string variant;
  std::chrono::duration<double, std::milli> taken{};
  for (std::size_t colour = 0; colour < image.colours(); ++colour) {
    for (std::size_t i = 0; i < pixels; ++i) in[i] = image.samples[(i * step) + colour];
    const auto start = std::chrono::steady_clock::now();
    variant = run({in.data(), image.width, image.height}, {out.data(), image.width, image.height});
    taken += std::chrono::steady_clock::now() - start;
    for (std::size_t i = 0; i < pixels; ++i) image.samples[(i * step) + colour] = out[i];
  }
  std::printf("%s: %s took %.2f ms\n", name, variant.c_str(), taken.count());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4) {
    const bool asked = argc == 2 && argv[1] == std::string_view("--help");
    std::fputs(usage, asked ? stdout : stderr);
    return asked ? 0 : 2;
  }
  const std::span names(argv + 3, argv + argc);
  for (const char* name : names) {
    if (filter_named(name)) continue;
    std::fprintf(stderr, "ec-filter: error: '%s' is not a filter\n%s", name, usage);
    return 2;
  }
  try {
    picture image = read_png(argv[1]);
    if (image.had_16_bits) std::fputs("ec-filter: note: 16-bit samples are rounded to 8\n", stderr);
    for (const char* name : names) apply(name, image);
    write_png(argv[2], image);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "ec-filter: error: %s\n", failure.what());
    return 1;
  }
}
