// A tiled Cholesky factorisation, on the host and on an OpenCL device that holds a third of the
// matrix. No dependency is written down, and no transfer.
// usage: ec-cholesky [--critical-path | --trace FILE]
#include <cmath>
#include <cstdio>
#include <ec/buffer.hpp>
#include <ec/resources.hpp>
#include <ec/scheduler.hpp>

#include "../scheduling/critical_path.hpp"
#include "tiles.hpp"

namespace {

constexpr std::size_t n = 96;
constexpr std::size_t tiles = 10;

/// The tiles of the lower triangle, by row.
using matrix = std::vector<std::vector<ec::buffer<double>>>;

template <class Scheduler>
void cholesky(matrix& a, Scheduler& tasks) {
  for (std::size_t k = 0; k < tiles; ++k) {
    tasks.submit(ec::bundle_of<factor>().bind(n, a[k][k]));
    for (std::size_t i = k + 1; i < tiles; ++i)
      tasks.submit(ec::bundle_of<divide>().bind(n, a[k][k], a[i][k]));
    for (std::size_t i = k + 1; i < tiles; ++i) {
      for (std::size_t j = k + 1; j <= i; ++j)
        tasks.submit(ec::bundle_of<update>().bind(n, a[i][k], a[j][k], a[i][j]));
    }
  }
}

// The matrix has r to the power |i - j| at (i, j), whose factor is known.
constexpr double r = 0.995;

double entry(std::size_t i, std::size_t j) {
  return std::pow(r, std::abs(static_cast<double>(i) - static_cast<double>(j)));
}

matrix make_matrix() {
  matrix a(tiles);
  for (std::size_t i = 0; i < tiles; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const tile values = a[i].emplace_back(n * n).overwrite();
      for (std::size_t at = 0; at < n * n; ++at)
        values[at] = entry((i * n) + (at / n), (j * n) + (at % n));
    }
  }
  return a;
}

/// Reading a tile waits for its tasks.
bool is_factored(const matrix& a) {
  for (std::size_t i = 0; i < tiles * n; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double expected = entry(i, j) * (j == 0 ? 1 : std::sqrt(1 - (r * r)));
      if (!(std::abs(a[i / n][j / n].read()[(i % n * n) + (j % n)] - expected) < 1e-10))
        return false;
    }
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string_view> arguments(argv + 1, argv + argc);
  const bool is_own = arguments.size() == 1 && arguments[0] == "--critical-path";
  const bool traces = arguments.size() == 2 && arguments[0] == "--trace";
  if (!arguments.empty() && !is_own && !traces) {
    std::fputs("usage: ec-cholesky [--critical-path | --trace FILE]\n", stderr);
    return 2;
  }
  constexpr std::size_t tile_bytes = n * n * sizeof(double);
  constexpr std::size_t in_all = tiles * (tiles + 1) / 2;
  ec::limit_memory("opencl", in_all / 3 * tile_bytes);

  matrix a = make_matrix();
  if (is_own) {
    critical_path_scheduler tasks;
    cholesky(a, tasks);
    tasks.run(ec::usable_cores());
  } else {
    ec::scheduler tasks({.trace = traces});
    cholesky(a, tasks);
    (void)a.back().back().read();  // It depends on all the rest, and throws if any has failed.
    if (traces) tasks.wait(), tasks.write_trace(argv[2]);
  }
  const bool is_right = is_factored(a);
  const ec::transfer_count moved = ec::transfers();
  std::printf(
      "%zu tiles, of which a device holds %zu: %ju uploads, %ju downloads\nthe factor is %s\n",
      in_all, in_all / 3, std::uintmax_t{moved.uploads}, std::uintmax_t{moved.downloads},
      is_right ? "right" : "WRONG");
  return is_right ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "ec-cholesky: %s\n", failure.what());
  return 1;
}
