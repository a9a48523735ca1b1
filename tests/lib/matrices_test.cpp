// matmul, solve, inverse and floyd_warshall.
#include <ec/lib/floyd_warshall.hpp>
#include <ec/lib/matmul.hpp>
#include <ec/lib/solve.hpp>
#include <numeric>

#include "tests/lib/support.hpp"

using ec::lib::matrix_view;
using test::difference;
using test::has;
using test::plane;

namespace {

/// Small integers, so that every order of summing gives the same result.
template <class T>
plane<T> integers(std::size_t rows, std::size_t columns, std::mt19937_64& random) {
  return plane<T>(columns, rows).fill([&](auto, auto) {
    return static_cast<int>(random() % 19) - 9;
  });
}

template <class T>
plane<T> product_of(plane<T>& a, plane<T>& b) {
  const matrix_view<T> left = a.matrix();
  const matrix_view<T> right = b.matrix();
  return plane<T>(b.width, a.height).fill([&](std::size_t j, std::size_t i) {
    double sum = 0;
    const T* row = left.row(i);
    for (std::size_t k = 0; k < left.columns; ++k)
      sum += double{row[k]} * right.data[(k * right.stride) + j];
    return sum;
  });
}

template <class T>
plane<T> identity(std::size_t n) {
  return plane<T>(n, n).fill([](auto j, auto i) { return i == j; });
}

template <class T>
using solver = void(matrix_view<const T>, std::span<const T>, std::span<T>);
template <class T>
using inverter = void(matrix_view<const T>, matrix_view<T>);

}  // namespace

TEST_CASE_TEMPLATE("every variant multiplies, also in place", T, float, double) {
  using in = matrix_view<const T>;
  test::every_variant matmul(ec::bundle_of<void(in, in, matrix_view<T>), ec::lib::matmul>());
  const auto check = [&](plane<T> a, plane<T> b, const plane<T>& expected) {
    INFO(a.height, "x", a.width, " by ", b.height, "x", b.width);
    plane<T> c(b.width, a.height);
    matmul.that_takes(std::tuple(a.matrix(), b.matrix(), c.matrix()), [&](const auto& call) {
      call(a.matrix(), b.matrix(), c.fill([](auto, auto) { return NAN; }).matrix());
      CHECK(difference(c.cells, expected.cells) == "");
      if (b.width != b.height) return;
      plane<T> both = a;
      call(both.matrix(), b.matrix(), both.matrix());
      CHECK(difference(both.cells, expected.cells) == "");
    });
  };
  check({{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}, {{19, 22}, {43, 50}});
  check({{1, INFINITY}, {1, 1}}, {{1, 1}, {0, 1}}, {{NAN, INFINITY}, {1, 2}});

  // The last vector overlaps the one before, which has an infinity.
  const auto ones = [](auto, auto) { return 1; };
  check(plane<T>(17, 1).fill([](auto k, auto) { return k == 15 ? INFINITY : 1; }),
        plane<T>(1, 17).fill(ones), {{INFINITY}});

  std::mt19937_64 random(1);
  std::vector<std::array<std::size_t, 3>> shapes{
      {0, 3, 2},    {3, 2, 0},     {12, 0, 9},    {1, 40, 1}, {9, 9, 9},
      {35, 35, 35}, {7, 300, 131}, {293, 3, 300}, {2, 9, 70}, {110, 100, 101}};
  // Thin ones, and sums that are made in pieces.
  shapes.insert(shapes.end(), {{19, 1043, 1},
                               {11, 1100, 2},
                               {10, 77, 3},
                               {13, 2100, 7},
                               {1, 601, 37},
                               {3, 0, 16},
                               {9, 290, 129},
                               {11, 600, 13}});
  shapes.insert(
      shapes.end(),
      {{41, 5, 1}, {2, 50'001, 3}, {33, 15, 1}, {3, 4500, 1}, {30, 530, 7}, {2, 300, 203}});
  // A few columns past whole vectors, and rows that fit in one.
  shapes.insert(shapes.end(),
                {{33, 49, 17}, {40, 70, 36}, {32, 48, 65}, {37, 4, 1}, {70, 8, 1}, {35, 16, 1}});
  // Every number of vectors in a strip, and of rows that are left over.
  for (std::size_t n = 1; n <= 82; n += n < 18 ? 1 : 8) shapes.push_back({1 + (n % 15), 13, n});
  for (std::size_t n = 0; n <= 8; ++n) shapes.insert(shapes.end(), {{n, n, n}, {8 - n, 11, n}});
  for (const auto& [rows, depth, columns] : shapes) {
    auto a = integers<T>(rows, depth, random);
    auto b = integers<T>(depth, columns, random);
    check(a, b, product_of(a, b));
    if (columns != 1) continue;
    // A packed column is read where it lies.
    check(a, plane<T>(1, depth, 0).fill([&](auto, auto k) { return b.matrix()(k, 0); }),
          product_of(a, b));
  }
  CHECK(matmul.unreached() == "");

  for (const std::size_t n : {2U, 70U}) {
    plane<T> square(n, n);
    plane<T> tall(n, n + 1);
    matmul.that_takes(std::tuple(square.matrix(), tall.matrix(), square.matrix()),
                      [&](const auto& call) {
                        CHECK(test::message_of<std::invalid_argument>([&] {
                                call(square.matrix(), tall.matrix(), square.matrix());
                              }) == has("one does not make a"));
                        CHECK(square.cells == plane<T>(n, n).cells);
                      });
  }
}

TEST_CASE_TEMPLATE("every variant solves, also in place", T, float, double) {
  test::every_variant solve(ec::bundle_of<solver<T>, ec::lib::solve>());
  const auto check = [&](plane<T> a, const std::vector<T>& b, const std::vector<T>& expected) {
    INFO("of order ", a.height);
    std::vector<T> x = b;
    solve.that_takes(std::tuple(a.matrix(), b, std::span(x)), [&](const auto& call) {
      std::ranges::copy(b, x.begin());
      call(a.matrix(), x, x);
      CHECK(difference(x, expected, 2e5 * std::numeric_limits<T>::epsilon()) == "");
    });
  };
  check(plane<T>(0, 0), {}, {});
  check({{4}}, {2}, {0.5});
  check({{0, 1}, {2, 0}}, {3, 8}, {4, 3});
  // Badly scaled is not singular.
  check({{T(1e-30), 0}, {T(1e30), T(1e30)}}, {T(2e-30), T(5e30)}, {2, 3});

  std::mt19937_64 random(1);
  for (const std::size_t n : {3U, 17U, 33U, 75U, 257U, 320U}) {
    auto a = integers<T>(n, n, random);
    auto x = integers<T>(n, 1, random);
    auto b = product_of(a, x);
    std::vector<T> right(n);
    std::vector<T> expected(n);
    for (std::size_t i = 0; i < n; ++i) {
      right[i] = b.matrix()(i, 0);
      expected[i] = x.matrix()(i, 0);
    }
    check(a, right, expected);
  }
  CHECK(solve.unreached() == "");
}

TEST_CASE_TEMPLATE("every variant inverts, also in place", T, float, double) {
  test::every_variant inverse(ec::bundle_of<inverter<T>, ec::lib::inverse>());
  plane<T> known{{0, 2}, {4, 6}};
  ec::lib::inverse(known.matrix(), known.matrix());
  CHECK(known.cells == plane<T>{{-0.75, 0.25}, {0.5, 0}}.cells);

  std::mt19937_64 random(1);
  for (const std::size_t n : {0U, 1U, 9U, 16U, 41U, 101U}) {
    INFO("of order ", n);
    auto a = integers<T>(n, n, random);
    inverse.that_takes(std::tuple(a.matrix(), a.matrix()), [&](const auto& call) {
      plane<T> out = a;
      call(out.matrix(), out.matrix());
      CHECK(difference(product_of(a, out).cells, identity<T>(n).cells,
                       1e4 * std::numeric_limits<T>::epsilon()) == "");
    });
  }
  CHECK(inverse.unreached() == "");
}

TEST_CASE_TEMPLATE("every variant refuses a singular matrix, and changes nothing", T, float,
                   double) {
  test::every_variant solve(ec::bundle_of<solver<T>, ec::lib::solve>());
  test::every_variant inverse(ec::bundle_of<inverter<T>, ec::lib::inverse>());
  std::mt19937_64 random(1);
  std::vector<plane<T>> singular{
      {{0}},
      {{1, 2}, {2, 4}},
      {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}},
      {{T(0.1), T(0.2), T(0.3)}, {T(0.4), T(0.5), T(0.6)}, {T(0.7), T(0.8), T(0.9)}}};
  for (const std::size_t n : {3U, 5U, 8U, 12U, 16U, 20U, 100U, 260U}) {
    auto tall = integers<T>(n, n - 1, random);
    auto wide = integers<T>(n - 1, n, random);
    singular.push_back(product_of(tall, wide));
    singular.push_back(integers<T>(n, n, random));
    for (std::size_t i = 0; i < n; ++i) singular.back().matrix()(i, 2) = 0;
  }
  for (plane<T>& a : singular) {
    INFO("of order ", a.height);
    std::vector<T> x(a.height, 1);
    solve.that_takes(std::tuple(a.matrix(), x, std::span(x)), [&](const auto& call) {
      CHECK(test::message_of<ec::lib::singular_matrix>([&] { call(a.matrix(), x, x); }) ==
            "ec::lib::solve: the matrix is singular to working precision");
      CHECK(x == std::vector<T>(a.height, 1));
    });
    inverse.that_takes(std::tuple(a.matrix(), a.matrix()), [&](const auto& call) {
      plane<T> out = a;
      CHECK_THROWS_AS(call(out.matrix(), out.matrix()), ec::lib::singular_matrix);
      CHECK(out.cells == a.cells);
    });
  }
  for (const T odd : {T(NAN), T(INFINITY)}) {
    plane<T> a{{1, 2}, {odd, 4}};
    CHECK(test::message_of<std::invalid_argument>([&] {
            ec::lib::inverse(a.matrix(), a.matrix());
          }) == "ec::lib::inverse: the element at (1, 0) is not finite");
  }
  std::vector<T> x(3);
  CHECK(test::message_of<std::invalid_argument>([&] {
          ec::lib::solve(identity<T>(2).matrix(), x, x);
        }) == has("a is 2x2, b has 3 values and x has 3"));
}

TEST_CASE_TEMPLATE("every variant finds shortest paths", T, float, double) {
  constexpr T none = std::numeric_limits<T>::infinity();
  test::every_variant paths(ec::bundle_of<void(matrix_view<T>), ec::lib::floyd_warshall>());
  const auto check = [&](plane<T> weights, const plane<T>& expected) {
    paths.that_takes(std::tuple(weights.matrix()), [&](const auto& call) {
      plane<T> distances = weights;
      call(distances.matrix());
      CHECK(difference(distances.cells, expected.cells) == "");
    });
  };
  check(plane<T>(0, 0), plane<T>(0, 0));
  check({{none}}, {{0}});
  check({{9, 4, 7}, {none, 0, -2}, {none, 3, 0}}, {{0, 4, 2}, {none, 0, -2}, {none, 3, 0}});

  // A one-way road through the vertices in a shuffled order, with short cuts that are longer.
  // Heights make some edges negative, and add the same to every path between two vertices.
  std::mt19937_64 random(1);
  for (const std::size_t n : {17U, 50U, 163U}) {
    std::vector<std::size_t> place(n);
    std::iota(place.begin(), place.end(), 0);
    std::ranges::shuffle(place, random);
    const auto along = [&](std::size_t j, std::size_t i) {
      const T climb = n == 50 ? 0 : static_cast<T>(j % 5) - static_cast<T>(i % 5);
      return place[j] < place[i] ? none : static_cast<T>(place[j] - place[i]) + climb;
    };
    auto weights = plane<T>(n, n).fill([&](std::size_t j, std::size_t i) {
      return along(j, i) + (place[j] == place[i] + 1 ? 0 : random() % 2 == 0 ? 1 : none);
    });
    check(weights, plane<T>(n, n).fill(along));

    weights.matrix()(n - 1, 3) = weights.matrix()(3, n - 1) = -1;
    paths.that_takes(std::tuple(weights.matrix()), [&](const auto& call) {
      plane<T> distances = weights;
      CHECK(test::message_of<std::domain_error>([&] { call(distances.matrix()); }) ==
            has("a negative cycle passes vertex"));
      CHECK(distances.cells == weights.cells);
    });
  }
  CHECK(paths.unreached() == "");
  const auto refusal = [](plane<T> weights) {
    return test::message_of<std::invalid_argument>(
        [&] { ec::lib::floyd_warshall(weights.matrix()); });
  };
  CHECK(refusal({{0, NAN}, {1, 0}}) == has("the weight at (0, 1) is a NaN or minus infinity"));
  CHECK(refusal({{0, 1}}) == has("the matrix is 1x2, and not square"));
}
