// median_filter, filter2d, sobel, prewitt and match_template.

#include <ec/lib/edges.hpp>
#include <ec/lib/filter2d.hpp>
#include <ec/lib/match_template.hpp>
#include <ec/lib/median_filter.hpp>

#include "tests/lib/support.hpp"

using ec::lib::image_view;
using ec::lib::matrix_view;
using test::difference;
using test::plane;
using gray = plane<std::uint8_t>;
using offset = std::ptrdiff_t;

namespace {

struct size {
  std::size_t width;
  std::size_t height;
};

/// The last is enough for threads and devices.
/// With the gap, rows of 1,021 floats are 4 KiB apart; without it, those of 1,024 are.
constexpr size sizes[] = {{0, 0},  {0, 3},  {1, 1},    {1, 9},    {9, 1},    {5, 4},    {33, 7},
                          {64, 4}, {71, 7}, {1030, 3}, {1021, 5}, {1024, 5}, {205, 161}};

/// Half of the pixels are black or white.
gray noise(size of, std::mt19937_64& random) {
  return gray(of.width, of.height).fill([&](auto, auto) {
    return std::array<std::uint64_t, 4>{0, 255, random(), random()}[random() % 4];
  });
}

/// Every variant gives `expected` and leaves the gaps alone, also in place with gaps and without.
template <class Variants, class T, class... Others>
void check_filter(Variants& variants, plane<T> in, plane<T> expected, double allowed,
                  Others... others) {
  INFO(in.width, "x", in.height);
  const auto packed = [](plane<T>& from) {
    return plane<T>(from.width, from.height, 0).fill([&](auto x, auto y) {
      return from.image()(x, y);
    });
  };
  const plane<T> packed_in = packed(in);
  const plane<T> packed_expected = packed(expected);
  variants.that_takes(std::tuple(in.image(), expected.image(), others...), [&](const auto& call) {
    plane<T> out(in.width, in.height);
    call(in.image(), out.image(), others...);
    CHECK(difference(out.cells, expected.cells, allowed) == "");
    out = in;
    call(out.image(), out.image(), others...);
    CHECK(difference(out.cells, expected.cells, allowed) == "");
    out = packed_in;
    call(out.image(), out.image(), others...);
    CHECK(difference(out.cells, packed_expected.cells, allowed) == "");
  });
}

template <class T, class Pixel>
plane<T> by_pixel(const plane<T>& in, const Pixel& pixel) {
  return plane<T>(in.width, in.height).fill([&](std::size_t x, std::size_t y) {
    return pixel([&](offset dx, offset dy) { return in.near(offset(x) + dx, offset(y) + dy); });
  });
}

gray medians_of(const gray& in, int window) {
  return by_pixel(in, [&](const auto& at) {
    int counts[256] = {};
    for (int i = 0; i < window * window; ++i)
      ++counts[at((i % window) - (window / 2), (i / window) - (window / 2))];
    int level = 0;
    for (int seen = counts[0]; seen <= window * window / 2;) seen += counts[++level];
    return level;
  });
}

template <class Action>
std::string refusal(const Action& action) {
  return test::message_of<std::invalid_argument>(action);
}

}  // namespace

TEST_CASE("every variant finds medians") {
  test::every_variant median(ec::bundle_of<ec::lib::median_filter>());
  check_filter(median, gray{{9, 1, 2}, {3, 255, 4}, {5, 6, 0}},
               gray{{9, 3, 2}, {5, 4, 2}, {5, 5, 4}}, 0, 3);
  std::mt19937_64 random(1);
  for (const size each : sizes) {
    const gray in = noise(each, random);
    for (const int window : {1, 3, 5, 7, 9, 11, 13}) {
      if (each.height > 100 && window != 3 && window != 5) continue;
      INFO("window ", window);
      check_filter(median, in, medians_of(in, window), 0, window);
    }
  }
  const gray small = noise({3, 2}, random);
  check_filter(median, small, medians_of(small, 255), 0, 255);
  CHECK(median.unreached() == "");
}

TEST_CASE_TEMPLATE("every variant weighs neighbours", T, std::uint8_t, float) {
  test::every_variant filter(
      ec::bundle_of<void(image_view<const T>, image_view<T>, matrix_view<const float>),
                    ec::lib::filter2d>());
  plane<float> shift{{0, 0, 0}, {0, 0, 2}, {-1, 0, 0}};
  const T low = std::is_integral_v<T> ? T{0} : static_cast<T>(-26);
  const T high = std::is_integral_v<T> ? T{255} : static_cast<T>(370);
  check_filter(filter, plane<T>{{1, 2}, {30, 200}}, plane<T>{{low, low}, {high, high}}, 0,
               shift.matrix());

  std::mt19937_64 random(1);
  const auto any = [&](auto, auto) { return test::unit(random) / 2; };
  std::vector<plane<float>> kernels{
      plane<float>{{0.0625F, 0.125F, 0.0625F}, {0.125F, 0.25F, 0.125F}, {0.0625F, 0.125F, 0.0625F}},
      plane<float>(2, 4).fill(any),
      plane<float>{{0}},
      plane<float>{{0, 1, 0, -1}, {0, 0, 0, 0}, {0, -2, 0, 2}},
      plane<float>(7, 5).fill(any),
      plane<float>{{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}},
      plane<float>{{0.1F, 0.2F, 0.1F}, {0.3F, 0.6F, 0.3F}},
      plane<float>{{100, -101}},
      plane<float>(5, 5).fill([](auto, auto) { return 1 / 32.0F; })};
  // Separable: with seven weights each way, and with more but for a row of zeros.
  for (const std::size_t side : {7U, 9U}) {
    kernels.emplace_back(side, side).fill([](auto x, auto y) {
      return static_cast<double>((x + 1) * (8 - y)) / 1024;
    });
  }
  // Fewer rows than columns, and an even number of each.
  kernels.emplace_back(6, 4).fill(
      [](auto x, auto y) { return static_cast<double>((x + 2) * (y + 1)) / 512; });
  const auto check = [&](size each, std::span<plane<float>> some) {
    const auto in =
        plane<T>(each.width, each.height).fill([&](auto, auto) { return random() % 256; });
    for (plane<float>& kernel : some) {
      const auto expected = by_pixel(in, [&](const auto& at) {
        double sum = 0;
        for (offset i = 0; i < offset(kernel.height); ++i) {
          for (offset j = 0; j < offset(kernel.width); ++j) {
            sum += double{kernel.near(j, i)} *
                   at(j - offset(kernel.width / 2), i - offset(kernel.height / 2));
          }
        }
        return std::is_integral_v<T> ? std::nearbyint(std::clamp(sum, 0.0, 255.0)) : sum;
      });
      // The first kernel's sums are exact, so its halves show how they are rounded.
      const double allowed = &kernel == kernels.data() ? 0 : std::is_integral_v<T> ? 1 : 1e-3;
      check_filter(filter, in, expected, allowed, kernel.matrix());
    }
  };
  for (const size each : sizes)
    check(each, std::span(kernels).first(each.height > 100 ? 2 : kernels.size()));
  check({321, 12}, kernels);
  // For Fourier transforms: several tiles each way, and a taller tile.
  const auto small = [&](auto, auto) { return (test::unit(random) + 0.5) / 256; };
  std::array large{plane<float>(18, 13).fill(small), plane<float>(7, 56).fill(small)};
  check({300, 60}, std::span(large).first(1));
  check({131, 150}, std::span(large).last(1));
  // Means, some taller than the image; and narrow images, of one band and of several.
  const auto mean = [](std::size_t columns, std::size_t rows) {
    return plane<float>(columns, rows).fill([=](auto, auto) {
      return 1 / static_cast<double>(columns * rows);
    });
  };
  std::array means{mean(4, 12), mean(9, 9),  mean(31, 4), mean(10, 7),
                   mean(3, 3),  mean(41, 1), mean(1, 40)};
  for (const size each : {size{1, 1}, {70, 5}, {33, 26}, {5, 130}}) check(each, means);
  check({3, 2100}, std::span(kernels).first(5));
  CHECK(filter.unreached() == "");
}

TEST_CASE("filter2d clamps huge sums, and a weight of zero hides a NaN") {
  using weights = matrix_view<const float>;
  test::every_variant bytes(
      ec::bundle_of<void(image_view<const std::uint8_t>, image_view<std::uint8_t>, weights),
                    ec::lib::filter2d>());
  // Large enough for every serial variant.
  const auto tiled = []<class T>(std::initializer_list<T> row) {
    return plane<T>(66, 4).fill([&](auto x, auto) { return row.begin()[x % 3]; });
  };
  const gray levels = tiled({std::uint8_t{0}, std::uint8_t{1}, std::uint8_t{255}});
  check_filter(bytes, levels, tiled({std::uint8_t{0}, std::uint8_t{255}, std::uint8_t{255}}), 0,
               plane<float>{{1e37F}}.matrix());
  check_filter(bytes, levels, gray(66, 4).fill([](auto, auto) { return 0; }), 0,
               plane<float>{{-1e37F}}.matrix());
  test::every_variant floats(
      ec::bundle_of<void(image_view<const float>, image_view<float>, weights),
                    ec::lib::filter2d>());
  check_filter(floats, tiled({1.0F, NAN, 1.0F}), tiled({NAN, 1.0F, 1.0F}), 0,
               plane<float>{{0, 0, 0}, {0, 0, 1}, {0, 0, 0}}.matrix());

  // Nor does a mean spread one past its window.
  const auto spotted = [](std::size_t reach, float elsewhere) {
    return plane<float>(40, 40).fill([=](auto x, auto y) {
      return std::max(x, y) <= 20 + reach && std::min(x, y) >= 20 - reach ? NAN : elsewhere;
    });
  };
  check_filter(floats, spotted(0, 1), spotted(4, 81), 0,
               plane<float>(9, 9).fill([](auto, auto) { return 1; }).matrix());

  auto holed = plane<float>(13, 13).fill([](auto x, auto y) { return x == 6 && y == 6 ? 0 : 1; });
  check_filter(floats, plane<float>(250, 50).fill([](auto x, auto y) {
    return x == 99 && y == 20 ? NAN : 1;
  }),
               plane<float>(250, 50).fill([](auto x, auto y) {
                 const bool is_near = x >= 93 && x <= 105 && y >= 14 && y <= 26;
                 return is_near && (x != 99 || y != 20) ? NAN : 168;
               }),
               1e-3, holed.matrix());
}

TEST_CASE("every variant finds edges") {
  test::every_variant sobel(ec::bundle_of<ec::lib::sobel>());
  test::every_variant prewitt(ec::bundle_of<ec::lib::prewitt>());
  check_filter(sobel, gray{{0, 0, 10, 10, 200}}, gray{{0, 40, 40, 255, 255}}, 0);
  check_filter(prewitt, gray{{0}, {0}, {10}, {10}}, gray{{0}, {30}, {30}, {0}}, 0);
  std::mt19937_64 random(1);
  for (const size each : sizes) {
    gray in = noise(each, random);
    in.fill([&](auto x, auto y) { return in.image()(x, y) >> (x % 16 < 8 ? 2 : 0); });
    for (const int middle : {1, 2}) {
      const gray expected = by_pixel(in, [&](const auto& at) {
        const int gx = at(1, -1) + (middle * at(1, 0)) + at(1, 1) - at(-1, -1) -
                       (middle * at(-1, 0)) - at(-1, 1);
        const int gy = at(-1, 1) + (middle * at(0, 1)) + at(1, 1) - at(-1, -1) -
                       (middle * at(0, -1)) - at(1, -1);
        return std::min(255, std::abs(gx) + std::abs(gy));
      });
      check_filter(middle == 2 ? sobel : prewitt, in, expected, 0);
    }
  }
  CHECK(sobel.unreached() + prewitt.unreached() == "");
}

TEST_CASE("every variant scores a pattern") {
  test::every_variant match(ec::bundle_of<ec::lib::match_template>());
  const auto check = [&](gray image, gray pattern, plane<std::uint32_t> expected) {
    match.that_takes(std::tuple(image.image(), pattern.image(), expected.image()),
                     [&](const auto& call) {
                       plane<std::uint32_t> scores(expected.width, expected.height);
                       call(image.image(), pattern.image(), scores.image());
                       CHECK(difference(scores.cells, expected.cells) == "");
                     });
  };
  check({{1, 2, 3, 9, 9}, {4, 5, 6, 9, 9}}, {{2, 3}, {5, 6}}, {{4, 0, 11, 20}});
  // More differences of 255 than 16 bits can sum.
  check(gray(304, 2).fill([](auto, auto) { return 255; }),
        gray(300, 2).fill([](auto, auto) { return 0; }),
        plane<std::uint32_t>(5, 1).fill([](auto, auto) { return 600 * 255; }));

  std::mt19937_64 random(1);
  for (const auto& [places, side] : {std::pair<size, size>{{1, 1}, {1, 1}},
                                     {{1, 3}, {5, 4}},
                                     {{37, 2}, {3, 7}},
                                     {{259, 4}, {17, 17}}}) {
    gray image = noise({places.width + side.width - 1, places.height + side.height - 1}, random);
    gray pattern = noise(side, random);
    check(image, pattern,
          plane<std::uint32_t>(places.width, places.height).fill([&](auto x, auto y) {
            int sum = 0;
            for (std::size_t i = 0; i < pattern.width * pattern.height; ++i) {
              const std::size_t dx = i % pattern.width;
              const std::size_t dy = i / pattern.width;
              sum += std::abs(image.image()(x + dx, y + dy) - pattern.image()(dx, dy));
            }
            return sum;
          }));
  }
  CHECK(match.unreached() == "");
}

TEST_CASE("every variant refuses what does not fit, and changes nothing") {
  gray in(205, 161);
  gray out(205, 160);
  const auto before = out.cells;
  test::every_variant median(ec::bundle_of<ec::lib::median_filter>());
  median.that_takes(std::tuple(in.image(), out.image(), 3), [&](const auto& call) {
    CHECK(refusal([&] { call(in.image(), out.image(), 3); }) ==
          "ec::lib::median_filter: in is 205x161, but out is 205x160");
  });
  const auto bad_window = [&](int window) {
    return refusal([&] { ec::lib::median_filter(out.image(), out.image(), window); });
  };
  CHECK(bad_window(4) == test::has("the window is 4, and must be odd and at most 255"));
  CHECK(bad_window(257) == test::has("the window is 257"));
  CHECK(bad_window(-3) == test::has("the window is -3"));
  CHECK(refusal([&] { ec::lib::sobel({in.cells.data(), 205, 160, 7}, out.image()); }) ==
        "ec::lib::sobel: in has a stride of 7, but its rows are 205 long");
  CHECK(refusal([&] { ec::lib::prewitt(out.image(), {nullptr, 205, 160}); }) ==
        "ec::lib::prewitt: out is not empty, but is null");
  CHECK(refusal([&] {
          ec::lib::filter2d(out.image(), out.image(), plane<float>{{1, NAN}}.matrix());
        }) == "ec::lib::filter2d: the weight at (0, 1) is not finite");
  CHECK(refusal([&] { ec::lib::filter2d(out.image(), out.image(), {}); }) ==
        test::has("the kernel is empty"));
  plane<std::uint32_t> scores(2, 2);
  CHECK(refusal([&] { ec::lib::match_template(in.image(), out.image(), scores.image()); }) ==
        test::has("scores is 2x2, but the pattern has 1x2 places"));
  CHECK(refusal([&] { ec::lib::match_template(out.image(), in.image(), scores.image()); }) ==
        test::has("a 205x161 pattern does not fit in a 205x160 image"));
  CHECK(out.cells == before);
}
