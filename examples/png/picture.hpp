// PNG files as interleaved 8-bit channels, through libpng.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

struct picture {
  std::size_t width = 0;
  std::size_t height = 0;
  bool has_colour = false;
  /// The last channel, if there is one.
  bool has_alpha = false;
  bool had_16_bits = false;
  std::vector<std::uint8_t> samples;

  [[nodiscard]] std::size_t colours() const { return has_colour ? 3 : 1; }
  [[nodiscard]] std::size_t channels() const { return colours() + (has_alpha ? 1 : 0); }
};

/// Any kind of PNG, of up to 2^28 pixels. Both throw `std::runtime_error` with the file's name.
picture read_png(const std::string& file);

/// A file that is there already is replaced only by a whole one.
void write_png(const std::string& file, const picture& image);
