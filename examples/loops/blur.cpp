// Ordinary C++. With EC_TRACE=1, each entry to a loop says where it ran.
#include <cstdio>
#include <vector>

namespace {

void blur(const float* in, float* out, int width, int height) {
  for (int y = 1; y < height - 1; ++y) {
    for (int x = 1; x < width - 1; ++x) {
      const int i = (y * width) + x;
      out[i] = (in[i - width] + in[i - 1] + in[i] + in[i + 1] + in[i + width]) / 5;
    }
  }
}

}  // namespace

int main() {
  for (const int side : {8, 64, 2048}) {
    const auto length = static_cast<std::size_t>(side);
    std::vector<float> in(length * length);
    std::vector<float> out(in.size());
    in[length + 1] = 10;
    blur(in.data(), out.data(), side, side);
    std::printf("%d by %d: %g\n", side, side, out[length + 2]);
  }
}
