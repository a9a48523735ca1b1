#include "tests/mapreduce/stages.hpp"

#include <numeric>
#include <random>

#include "tests/support/variants.hpp"

using namespace staged;
using test::has;

namespace {

std::vector<int> random_ints(std::size_t size, int below = 1000) {
  static std::minstd_rand random(SEED);
  std::vector<int> all(size);
  for (int& each : all) each = static_cast<int>(random() % static_cast<unsigned>(below));
  return all;
}

const std::initializer_list<std::size_t> lengths{0, 1, 15, 16, 1023, 1024, 1030, 2065, 200'003};

TEST_CASE("a scan gives each sum so far, in place too, and outgrows its elements") {
  test::every_variant narrow(ec::bundle_of<prefix<int, int>>());
  test::every_variant wide(ec::bundle_of<prefix<int, long>>());
  std::vector sizes(lengths);
  sizes.push_back(2'200'003);  // Enough for threads.
  for (const std::size_t size : sizes) {
    CAPTURE(size);
    const auto in = random_ints(size, 1 << 30);
    std::vector<long> expected(size);
    std::inclusive_scan(in.begin(), in.end(), expected.begin(), std::plus(), 0L);
    std::vector<long> out(size);
    wide.that_takes(std::tie(in, out), [&](const auto& call) {
      std::ranges::fill(out, 0);
      call(in, out);
      CHECK((out == expected));
    });
    auto own = in;
    narrow.that_takes(std::tie(own, own), [&](const auto& call) {
      std::ranges::copy(in, own.begin());
      call(own, own);
      CHECK(std::ranges::equal(own, expected, {}, {},
                               [](long sum) { return static_cast<int>(sum); }));
    });
  }
  CHECK(narrow.unreached() + wide.unreached() == "");
}

TEST_CASE("a long scan of floats stays accurate, and can have the same bits everywhere") {
  const std::vector<float> in(3'000'000, 0.1F);
  std::vector<float> out(in.size());
  test::every_variant(ec::bundle_of<prefix<float, float>>())
      .that_takes(std::tie(in, out), [&](const auto& call) {
        out.back() = 0;
        call(in, out);
        CHECK(out.back() == doctest::Approx(3e5).epsilon(2e-5));
      });
  auto first = out;
  steady_prefix(in, first);
  CHECK(first[0] == 0);
  test::every_variant(ec::bundle_of<steady_prefix>())
      .that_takes(std::tie(in, out), [&](const auto& call) {
        std::ranges::fill(out, 1);
        call(in, out);
        CHECK((out == first));
      });
}

TEST_CASE("a scan that is not associative goes in order, and a stencil can follow it") {
  for (const std::size_t size : lengths) {
    const auto in = random_ints(size);
    std::vector<int> scanned(size + 2, -1);
    for (std::size_t i = 0; i < size; ++i) scanned[i + 1] = ((i == 0 ? 7 : scanned[i]) / 2) + in[i];
    std::vector<int> expected(size);
    for (std::size_t i = 0; i < size; ++i) expected[i] = scanned[i + 2] - scanned[i];
    std::vector<int> out(size);
    test::every_variant(ec::bundle_of<decay>())
        .that_takes(std::tie(in, out), [&](const auto& call) {
          std::ranges::fill(out, 0);
          call(in, out);
          CHECK((out == expected));
        });
  }
}

struct shape {
  long rows;
  long columns;
  long gap;

  template <class T>
  ec::lib::matrix_view<T> of(T* data) const {
    return {data, static_cast<std::size_t>(rows), static_cast<std::size_t>(columns),
            static_cast<std::size_t>(columns + gap)};
  }
  [[nodiscard]] std::size_t place(long i, long j) const {
    return static_cast<std::size_t>((i * (columns + gap)) + j);
  }
  template <class T, class Cell>
  std::vector<T> filled(const Cell& cell) const {
    std::vector<T> all(place(rows, 0), -7);
    for (long i = 0; i < rows * columns; ++i)
      all[place(i / columns, i % columns)] = cell(i / columns, i % columns);
    return all;
  }
};

const std::initializer_list<shape> shapes{{1, 1, 0},  {0, 5, 0},  {40, 1, 2},   {1, 70, 0},
                                          {9, 17, 0}, {7, 49, 3}, {3, 2500, 1}, {301, 203, 0}};

TEST_CASE("a stencil replicates the border, whatever the shape, and keeps to its radius") {
  test::every_variant blurring(ec::bundle_of<blur>());
  for (const shape& own : shapes) {
    CAPTURE(own.columns);
    const int reach = own.columns == 49 ? 20 : 2;
    const auto cells = random_ints(own.place(own.rows, 0));
    const grid in = own.of(cells.data());
    const auto at = [&](long i, long j) {
      return cells[own.place(std::clamp(i, 0L, own.rows - 1), std::clamp(j, 0L, own.columns - 1))];
    };
    const auto expected = own.filled<int>([&](long i, long j) {
      int sum = at(i - reach, j + reach);
      for (int k = -reach; k <= reach; ++k) sum += at(i + k, j - k) * (k + 9);
      return sum;
    });
    auto made = expected;
    const auto out = own.of(made.data());
    blurring.that_takes(std::tuple(in, reach, reach, out), [&](const auto& call) {
      std::ranges::fill(made, -7);
      call(in, reach, reach, out);
      CHECK((made == expected));
      if (own.rows != 9) return;
      CHECK(test::message_of<std::invalid_argument>([&] { call(in, 1, 2, out); }) ==
            has("reaches 2 away in a stencil whose radius is 1"));
      CHECK(test::message_of<std::invalid_argument>([&] { call(in, -1, 0, out); }) ==
            has("the most is 1024"));
      CHECK(test::message_of<std::invalid_argument>([&] { call(grid(out), 2, 2, out); }) ==
            has("overlaps a source"));
    });
  }
  CHECK(blurring.unreached() == "");
}

TEST_CASE("stencils fuse with each other and with the stages around them") {
  test::every_variant both(ec::bundle_of<twice>());
  for (const shape& own : shapes) {
    CAPTURE(own.columns);
    const auto cells = random_ints(own.place(own.rows, 0));
    const grid in = own.of(cells.data());
    const auto given = [&](long i, long j) {
      return i < 0 || i >= own.rows || j >= own.columns ? 5 : cells[own.place(i, j)] + 1;
    };
    const auto first = [&](long i, long j) {
      i = (i + (2 * own.rows)) % own.rows, j = (j + (2 * own.columns)) % own.columns;
      return given(i - 1, j) + (2 * given(i + 1, j + 1));
    };
    const auto expected = own.filled<long>([&](long i, long j) {
      return (first(i + 2, j - 2) - (3 * first(i - 1, j + 1))) * cells[own.place(i, j)];
    });
    auto made = expected;
    const auto out = own.of(made.data());
    both.that_takes(std::tie(in, out), [&](const auto& call) {
      std::ranges::fill(made, -7);
      call(in, out);
      CHECK((made == expected));
    });
  }
  CHECK(both.unreached() == "");
}

TEST_CASE("a loop's bounds may depend on the element, and its cost counts its real length") {
  test::every_variant product(ec::bundle_of<sparse_times>());
  for (const int longest : {3, 20'000}) {
    std::vector<int> starts{0};
    for (int r = 0; r < 99; ++r) starts.push_back(starts.back() + (r % 7 == 3 ? longest : r % 3));
    const auto columns = random_ints(static_cast<std::size_t>(starts.back()), 4);
    const std::vector<float> x{0, 1, 2, 3};
    std::vector<float> expected(99);
    for (std::size_t r = 0; r < 99; ++r)
      expected[r] = static_cast<float>(
          std::accumulate(columns.begin() + starts[r], columns.begin() + starts[r + 1], 0));
    std::vector<float> y(99);
    product.that_takes(std::tie(starts, columns, x, y), [&](const auto& call) {
      std::ranges::fill(y, -1);
      call(starts, columns, x, y);
      CHECK((y == expected));
    });
    CHECK((ec::bundle_of<sparse_times>().select(starts, columns, x, y).name() ==
           "by_rows.threads") == (longest > 3));
  }
  CHECK(product.unreached() == "");

  const std::vector<float> ones(1'000'000, 1);
  for (const auto& [rows, columns] :
       {std::pair<std::size_t, std::size_t>{2000, 2}, {50, 20'000}, {4, 250'000}, {50, 20}}) {
    std::vector<float> sums(rows);
    CHECK((ec::bundle_of<row_sums>().select({ones.data(), rows, columns}, sums).name() ==
           "along.threads") == (columns > 20));
    row_sums({ones.data(), rows, columns}, sums);
    CHECK(std::ranges::count(sums, static_cast<float>(columns)) == std::ssize(sums));
  }
}

TEST_CASE("a map gets the keys that occur, and its floats are added as doubles") {
  std::vector<int> keys(1'000'000, -5);
  keys[17] = 1 << 30;
  std::unordered_map<int, float> weights;
  test::every_variant(ec::bundle_of<weigh>())
      .that_takes(std::tie(keys, weights), [&](const auto& call) {
        weights = {{3, 1.0F}};
        call(keys, weights);
        CHECK(weights.size() == 2);
        CHECK(weights[1 << 30] == 0.1F);
        CHECK(weights[-5] == doctest::Approx(99'999.9).epsilon(1e-6));
      });
}

TEST_CASE("complex numbers are as those of the standard library") {
  std::vector<complex> in;
  complex expected;
  const complex by(0.25, -1);
  for (int i = 1; i < 40; ++i) {
    const complex z = in.emplace_back(std::sin(i), i / 16.0 - 1.03);
    expected += (std::exp(z * by) / (z + 2.0)) - std::log(z);
  }
  test::every_variant(ec::bundle_of<turned>()).that_takes(std::tie(in, by), [&](const auto& call) {
    CHECK(std::abs(call(in, by) - expected) < 1e-12);
  });
}

bool is_on_a_device(const ec::variant& each) {
  return each.name().ends_with(".opencl") || each.name().ends_with(".cuda");
}

TEST_CASE("buffers are sources, tables and destinations, whichever variant last had them") {
  const auto& b = ec::bundle_of<look_up>();
  ec::buffer<int> values(100);
  ec::buffer<int> next(1000);
  std::iota(next.write().begin(), next.write().end(), 1);
  int steps = 0;
  for (const ec::variant& first : b.applicable(values, next, values)) {
    for (const ec::variant& second : b.applicable(values, next, values)) {
      b.call(first, values, next, values);
      const ec::transfer_count before = ec::transfers();
      (void)b.explain(values, next, values);
      b.call(second, values, next, values);
      // Only the kernel's parameters move.
      if (first == second && is_on_a_device(first))
        CHECK((ec::transfers() - before).bytes_uploaded < 100);
      if (is_on_a_device(second)) CHECK((ec::transfers() - before).downloads == 0);
      steps += 2;
    }
  }
  CHECK(std::ranges::count(values.read(), steps) == 100);
}

TEST_CASE("twenty rounds of k-means on a device upload the points once") {
  const auto& b = ec::bundle_of<assign>();
  ec::buffer<double> sums(4);
  std::vector<int> counts(2);
  for (const ec::variant& each : b.variants()) {
    ec::buffer<float> points(2'000'000);
    std::ranges::fill(points.write().first(500'000), 8.0F);
    std::vector<float> centres{1, 1, 2, 2};
    const ec::lib::matrix_view<const float> view{centres.data(), 2, 2};
    if (std::ranges::count(b.applicable(points, view, sums, counts), each) == 0) continue;
    const ec::transfer_count before = ec::transfers();
    for (int round = 0; round < (is_on_a_device(each) ? 20 : 1); ++round) {
      b.call(each, points, view, sums, counts);
      for (std::size_t i = 0; i < 4; ++i)
        centres[i] = static_cast<float>(sums.read()[i] / counts[i / 2]);
    }
    CHECK((centres == std::vector<float>{0, 0, 8, 8}));
    if (is_on_a_device(each))
      CHECK((ec::transfers() - before).bytes_uploaded / points.size_bytes() == 1);
  }
}

}  // namespace
