// Every variant against a reference of higher precision, on random data of wide range. An error
// counts in roundings of the magnitudes of a result's own terms, which is what bounds that of the
// plain loop.
#include <cfloat>
#include <cstring>
#include <ec/lib/closest_pair.hpp>
#include <ec/lib/convolve.hpp>
#include <ec/lib/filter2d.hpp>
#include <ec/lib/floyd_warshall.hpp>
#include <ec/lib/matmul.hpp>

#include "tests/lib/support.hpp"

using ec::lib::image_view;
using ec::lib::matrix_view;
using floats = std::vector<float>;
using test::plane;

namespace {

struct exact_sum {
  long double value = 0;
  long double terms = 0;

  void add(long double term) { value += term, terms += std::abs(term); }

  template <class T>
  [[nodiscard]] double roundings_in(T found) const {
    if (!std::isfinite(found)) return INFINITY;
    const long double unit =
        (terms + std::numeric_limits<T>::min()) * std::numeric_limits<T>::epsilon();
    return static_cast<double>(std::abs(found - value) / unit);
  }
};

template <class Found>
double worst_of(const std::vector<exact_sum>& exact, const Found& found) {
  double worst = 0;
  for (std::size_t i = 0; i < exact.size(); ++i)
    worst = std::max(worst, exact[i].roundings_in(found(i)));
  return worst;
}

double of_any_size(int binades, std::mt19937_64& random) {
  return std::ldexp(test::unit(random), test::exponent(binades, random));
}

enum class shape : std::uint8_t { noise, spikes, bursts, decay, scattered, tiny, huge };
constexpr std::array shapes{shape::noise,     shape::spikes, shape::bursts, shape::decay,
                            shape::scattered, shape::tiny,   shape::huge};

floats signal_of(shape kind, std::size_t size, std::mt19937_64& random) {
  floats values(size);
  double level = 1;
  for (std::size_t i = 0; i < size; ++i) {
    if (random() % 700 == 0) level = random() % 3 == 0 ? 0 : of_any_size(40, random);
    const double own = test::unit(random);
    const double along = static_cast<double>(i) / static_cast<double>(size);
    const auto value = [&] {
      switch (kind) {
        case shape::spikes: return random() % 1500 == 0 ? of_any_size(60, random) : 1;
        case shape::bursts: return own * level;
        case shape::decay: return own * std::exp2(-50 * along);
        case shape::scattered: return of_any_size(30, random);
        case shape::tiny: return own * 1e-36;
        case shape::huge: return own * 1e35;
        default: return own;
      }
    };
    values[i] = static_cast<float>(value());
  }
  return values;
}

std::vector<exact_sum> convolved(const floats& signal, const floats& kernel) {
  std::vector<exact_sum> exact(signal.size());
  const std::ptrdiff_t last = std::ssize(signal) - 1;
  const float* const samples = signal.data();
  for (std::ptrdiff_t i = 0; i <= last; ++i) {
    std::ptrdiff_t at = i + ((std::ssize(kernel) - 1) / 2);
    exact_sum& sum = exact.data()[i];
    for (const long double weight : kernel) sum.add(weight * samples[std::clamp(at--, 0L, last)]);
  }
  return exact;
}

/// A mean, or a Gaussian, or any column times any row, or any weights at all.
plane<float> kernel_of(unsigned kind, std::mt19937_64& random) {
  const std::size_t side = 3 + (random() % 5);
  std::vector<double> factors(2 * side);
  for (double& each : factors) each = of_any_size(8, random) / 4096;
  return plane<float>(side, side).fill([&](std::size_t x, std::size_t y) {
    const auto bell = [&](std::size_t i) {
      return std::exp(-std::pow(static_cast<double>(i) - (static_cast<double>(side) / 2), 2)) / 2;
    };
    switch (kind % 4) {
      case 0: return 1 / static_cast<double>(side * side + 1);
      case 1: return bell(x) * bell(y);
      case 2: return factors[x] * factors[side + y];
      default: return random() % 4 == 0 ? 0 : of_any_size(8, random) / 16384;
    }
  });
}

template <class T>
using filter = void(image_view<const T>, image_view<T>, matrix_view<const float>);

}  // namespace

TEST_CASE("convolve is as right near large values as far from them") {
  test::every_variant convolve(ec::bundle_of<ec::lib::convolve>());
  std::mt19937_64 random(SEED);
  for (const shape kind : shapes) {
    for (const shape weights : {shape::noise, shape::spikes, shape::decay}) {
      const floats signal = signal_of(kind, 16'400 + (random() % 2000), random);
      floats kernel = signal_of(weights, 32 + (random() % 100), random);
      const float heaviest = std::abs(std::ranges::max(kernel, {}, fabsf));
      for (float& each : kernel) each /= heaviest;
      INFO("seed ", SEED, ", shapes ", static_cast<int>(kind), " and ", static_cast<int>(weights));
      const auto exact = convolved(signal, kernel);
      floats out(signal.size());
      convolve.that_takes(std::tie(signal, kernel, out), [&](const auto& call) {
        call(signal, kernel, out);
        CHECK(worst_of(exact, [&](std::size_t i) { return out[i]; }) < 128);
      });
    }
  }
  CHECK(convolve.unreached() == "");
}

TEST_CASE("a spike leaves a moving mean of ones at 1 wherever it is no term") {
  test::every_variant convolve(ec::bundle_of<ec::lib::convolve>());
  convolve.skipped = "portable";
  for (const std::size_t taps : {64U, 1024U, 10'000U}) {
    floats signal(40'000, 1);
    signal[25'000] = 1e12F;
    const floats kernel(taps, 1 / static_cast<float>(taps));
    floats out(signal.size());
    convolve.that_takes(std::tie(signal, kernel, out), [&](const auto& call) {
      call(signal, kernel, out);
      std::ranges::fill(std::span(out).subspan(25'000 - (taps / 2) + 1, taps), 1);
      CHECK(test::difference(out, floats(out.size(), 1), 1e-7 * static_cast<double>(taps)) == "");
    });
  }
}

TEST_CASE("filter2d is right to a few roundings, up to the greatest float") {
  test::every_variant filter2d(ec::bundle_of<filter<float>, ec::lib::filter2d>());
  std::mt19937_64 random(SEED);
  for (unsigned round = 0; round < 8 + shapes.size(); ++round) {
    INFO("seed ", SEED, ", round ", round);
    // The later rounds suit Fourier transforms.
    const bool is_large = round >= 8;
    plane<float> kernel =
        is_large ? plane<float>(13, 13).fill([&](auto, auto) { return test::unit(random) / 169; })
                 : kernel_of(round, random);
    if (round == 0 || round == 4)
      kernel = plane<float>(9, 9).fill([](auto, auto) { return 1.0 / 82; });
    const std::size_t least_width = is_large ? 230 : round == 3 ? 1 : 128;
    plane<float> in(least_width + (random() % 20), is_large ? 100 : 130);
    const floats signal =
        is_large ? signal_of(shapes[round - 8], in.width * in.height, random) : floats();
    in.fill([&](auto x, auto y) -> double {
      if (is_large) return signal[(y * in.width) + x];
      return round < 4 ? of_any_size(60, random) : random() % 4 == 0 ? 1 : -FLT_MAX;
    });
    std::vector<exact_sum> exact(in.width * in.height);
    for (std::size_t at = 0; at < exact.size(); ++at) {
      const auto side = static_cast<std::ptrdiff_t>(kernel.width);
      const auto left = static_cast<std::ptrdiff_t>(at % in.width) - (side / 2);
      const auto top = static_cast<std::ptrdiff_t>(at / in.width) - (side / 2);
      for (std::ptrdiff_t k = 0; k < side * side; ++k) {
        const long double weight = kernel.near(k % side, k / side);
        exact[at].add(weight * in.near(left + (k % side), top + (k / side)));
      }
    }
    plane<float> out = in;
    filter2d.that_takes(
        std::tuple(in.image(), out.image(), kernel.matrix()), [&](const auto& call) {
          const image_view<float> result = out.image();
          call(in.image(), result, kernel.matrix());
          CHECK(worst_of(exact, [&](std::size_t i) { return result(i % in.width, i / in.width); }) <
                16);
        });
  }
  CHECK(filter2d.unreached() == "");
}

TEST_CASE_TEMPLATE("no bit changes when filter2d's generated kernel takes over", T, std::uint8_t,
                   float) {
  const auto& bundle = ec::bundle_of<filter<T>, ec::lib::filter2d>();
  std::mt19937_64 random(SEED);
  std::vector<plane<float>> kernels{{{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}},
                                    {{0, -1, 0}, {-1, 5, -1}, {0, -1, 0}}};
  const std::array binomial{1, 4, 6, 4, 1};
  kernels.emplace_back(5, 5).fill(
      [&](auto x, auto y) { return binomial[x] * binomial[y] / 256.0; });
  for (const auto& [width, height] : {std::pair(3U, 3U), {7U, 5U}, {35U, 3U}, {5U, 1U}})
    kernels.emplace_back(width, height).fill([count = width * height](auto, auto) {
      return 1.0 / count;
    });
  for (unsigned kind = 0; kind < 4; ++kind) kernels.push_back(kernel_of(kind, random));
  for (plane<float>& kernel : kernels) {
    INFO("seed ", SEED, ", kernel ", &kernel - kernels.data());
    plane<T> in(150, 100);
    in.fill([&](auto, auto) {
      return std::integral<T> ? static_cast<double>(random() % 256) : of_any_size(4, random);
    });
    std::vector<std::vector<T>> results;
    plane<T> out = in;
    // The first that is not generated is the one that is taken over from.
    for (const ec::variant& each : bundle.applicable(in.image(), out.image(), kernel.matrix())) {
      if (each.name().ends_with("portable")) break;
      bundle.call(each, in.image(), out.image(), kernel.matrix());
      results.push_back(out.cells);
      if (!each.name().ends_with("generated")) break;
    }
    if (results.size() < 2) continue;
    CHECK(std::memcmp(results[0].data(), results[1].data(), out.cells.size() * sizeof(T)) == 0);
  }
}

TEST_CASE_TEMPLATE("matmul is right to a few roundings in each element", T, float, double) {
  using in = matrix_view<const T>;
  test::every_variant matmul(ec::bundle_of<void(in, in, matrix_view<T>), ec::lib::matmul>());
  std::mt19937_64 random(SEED);
  const auto any = [&](auto, auto) { return of_any_size(50, random); };
  for (const std::size_t most : {4U, 12U, 40U, 130U}) {
    const auto side = [&] { return most - (random() % ((most / 5) + 1)); };
    plane<T> a(side(), side());
    plane<T> b(side(), a.width);
    plane<T> c(b.width, a.height);
    INFO("seed ", SEED, ", up to ", most);
    const in left = a.fill(any).matrix();
    const in right = b.fill(any).matrix();
    std::vector<exact_sum> exact(c.width * c.height);
    for (std::size_t at = 0; at < exact.size(); ++at) {
      for (std::size_t k = 0; k < a.width; ++k)
        exact[at].add(static_cast<long double>(left(at / c.width, k)) * right(k, at % c.width));
    }
    matmul.that_takes(std::tuple(left, right, c.matrix()), [&](const auto& call) {
      const matrix_view<T> result = c.matrix();
      call(left, right, result);
      CHECK(worst_of(exact, [&](std::size_t i) { return result(i / c.width, i % c.width); }) < 16);
    });
  }
}

TEST_CASE("a very long sum of floats does not drift, whatever the shape") {
  using in = matrix_view<const float>;
  constexpr std::size_t depth = 1 << 19;
  for (const std::size_t columns : {1U, 2U, 9U}) {
    CAPTURE(columns);
    const std::vector a(9 * depth, 0.1F);
    const std::vector b(depth * columns, 1.0F);
    std::vector<float> c(9 * columns);
    ec::lib::matmul(in{a.data(), 9, depth}, in{b.data(), depth, columns}, {c.data(), 9, columns});
    CHECK(c[0] == doctest::Approx(depth * double{0.1F}).epsilon(3e-5));
  }
}

TEST_CASE_TEMPLATE("a shortest path is right to a few roundings of its own length", T, float,
                   double) {
  test::every_variant paths(ec::bundle_of<void(matrix_view<T>), ec::lib::floyd_warshall>());
  std::mt19937_64 random(SEED);
  for (const std::size_t n : {9U, 70U, 163U}) {
    INFO("seed ", SEED, ", ", n, " vertices");
    plane<T> weights(n, n);
    weights.fill([&](auto, auto) { return std::abs(of_any_size(60, random)); });
    std::vector<exact_sum> exact(n * n);
    for (std::size_t at = 0; at < n * n; ++at) {
      if (at / n != at % n) exact[at].add(weights.matrix()(at / n, at % n));
    }
    exact_sum* const all = exact.data();
    for (std::size_t k = 0; k < n; ++k) {
      for (std::size_t at = 0; at < n * n; ++at) {
        const long double through = all[at - (at % n) + k].value + all[(k * n) + (at % n)].value;
        if (through < all[at].value) all[at] = {through, through};
      }
    }
    paths.that_takes(std::tuple(weights.matrix()), [&](const auto& call) {
      plane<T> found = weights;
      const matrix_view<T> result = found.matrix();
      call(result);
      CHECK(worst_of(exact, [&](std::size_t i) { return result(i / n, i % n); }) < 8);
    });
  }
}

TEST_CASE("the closest pair is found among points at many scales") {
  test::every_variant closest(ec::bundle_of<ec::lib::closest_pair>());
  std::mt19937_64 random(SEED);
  for (const int binades : {2, 10, 40, 200}) {
    INFO("seed ", SEED, ", ", binades, " binades");
    std::vector<ec::lib::point> points(100 + (random() % 400));
    for (auto& each : points) each = {of_any_size(binades, random), of_any_size(binades, random)};
    long double least = INFINITY;
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const long double x = points[i].x;
        const long double y = points[i].y;
        least = std::min(least, std::hypot(x - points[j].x, y - points[j].y));
      }
    }
    const exact_sum exact{least, least};
    closest.that_takes(std::tie(points), [&](const auto& call) {
      try {
        CHECK(exact.roundings_in(call(points).distance) < 4);
      } catch (const ec::no_variant& why) {
        CHECK(why.what() == test::has("too clustered"));
      }
    });
  }
}
