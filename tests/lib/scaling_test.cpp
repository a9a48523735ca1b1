// solve and inverse, on matrices whose rows and columns are in any units.
#include <ec/lib/solve.hpp>
#include <numeric>

#include "tests/lib/support.hpp"

using ec::lib::matrix_view;
using test::plane;

namespace {

template <class T>
using solver = void(matrix_view<const T>, std::span<const T>, std::span<T>);
template <class T>
using inverter = void(matrix_view<const T>, matrix_view<T>);

enum class pattern : std::uint8_t { tridiagonal, dense, triangular, arrow, sparse, blocks };
constexpr std::array patterns{pattern::tridiagonal, pattern::dense,  pattern::triangular,
                              pattern::arrow,       pattern::sparse, pattern::blocks};

/// Small integers, with a diagonal twice the sum of the rest of its row; then the rows shuffled.
template <class T>
plane<T> well_conditioned(pattern kind, std::size_t n, std::mt19937_64& random) {
  const auto is_there = [&](std::size_t i, std::size_t j) {
    switch (kind) {
      case pattern::tridiagonal: return i == j + 1 || j == i + 1;
      case pattern::triangular: return j < i;
      case pattern::arrow: return i == 0 || j == 0;
      case pattern::sparse: return random() % n < 3;
      case pattern::blocks: return i / 3 == j / 3 || (i < j && random() % 4 == 0);
      default: return true;
    }
  };
  std::vector<std::size_t> place(n);
  std::iota(place.begin(), place.end(), 0);
  std::ranges::shuffle(place, random);
  plane<T> a(n, n);
  for (std::size_t i = 0; i < n; ++i) {
    T* const row = a.matrix().row(place[i]);
    T sum = 0;
    for (std::size_t j = 0; j < n; ++j) {
      row[j] = static_cast<T>(i != j && is_there(i, j) ? test::exponent(4, random) : 0);
      sum += std::abs(row[j]);
    }
    row[i] = 1 + (2 * sum);
  }
  return a;
}

struct units {
  std::vector<int> rows;
  std::vector<int> columns;

  units(std::size_t n, int of_rows, int of_columns, std::mt19937_64& random) : rows(n), columns(n) {
    for (int& each : rows) each = test::exponent(of_rows, random);
    for (int& each : columns) each = test::exponent(of_columns, random);
  }

  [[nodiscard]] units transposed() const {
    units other = *this;
    other.rows.swap(other.columns);
    return other;
  }

  template <class T>
  [[nodiscard]] plane<T> applied_to(plane<T> a) const {
    const matrix_view<T> own = a.matrix();
    return a.fill([&](auto j, auto i) { return std::ldexp(own(i, j), rows[i] + columns[j]); });
  }
};

/// The greatest exponents for rows and for columns, up to all the range there is.
template <class T>
std::vector<std::pair<int, int>> spreads() {
  constexpr int all = std::numeric_limits<T>::max_exponent - 16;
  return {{0, 0}, {0, 6}, {0, 14}, {14, 14}, {all, 0}, {0, all}, {all / 2, all / 2}};
}

}  // namespace

TEST_CASE_TEMPLATE("units change neither whether a system is solved, nor how well", T, float,
                   double) {
  test::every_variant solve(ec::bundle_of<solver<T>, ec::lib::solve>());
  std::mt19937_64 random(SEED);
  for (const pattern kind : patterns) {
    for (const std::size_t n : {2U, 4U, 19U, 50U, 257U}) {
      if (n > 50 && kind != pattern::tridiagonal && kind != pattern::dense) continue;
      plane<T> plain = well_conditioned<T>(kind, n, random);
      std::vector<T> expected(n);
      for (T& each : expected) each = static_cast<T>(test::exponent(4, random));
      for (const auto& [of_rows, of_columns] : spreads<T>()) {
        INFO("seed ", SEED, ", pattern ", static_cast<int>(kind), ", order ", n, ", exponents to ",
             of_rows, " and ", of_columns);
        const units in(n, of_rows, of_columns, random);
        plane<T> a = in.applied_to(plain);
        std::vector<T> b(n);
        for (std::size_t i = 0; i < n; ++i) {
          const T sum =
              std::inner_product(expected.begin(), expected.end(), plain.matrix().row(i), T{0});
          b[i] = std::ldexp(sum, in.rows[i]);
        }
        std::vector<T> x(n);
        solve.that_takes(std::tuple(a.matrix(), b, std::span(x)), [&](const auto& call) {
          call(a.matrix(), b, x);
          for (std::size_t j = 0; j < n; ++j) x[j] = std::ldexp(x[j], in.columns[j]);
          const double allowed = 16 * (2 + std::sqrt(n)) * std::numeric_limits<T>::epsilon();
          CHECK(test::difference(x, expected, allowed) == "");
        });
      }
    }
  }
  CHECK(solve.unreached() == "");
}

TEST_CASE_TEMPLATE("nor whether a matrix is inverted, or how well", T, float, double) {
  test::every_variant inverse(ec::bundle_of<inverter<T>, ec::lib::inverse>());
  std::mt19937_64 random(SEED);
  for (const pattern kind : patterns) {
    for (const std::size_t n : {2U, 4U, 19U, 97U}) {
      if (n > 50 && kind != pattern::sparse) continue;
      plane<T> plain = well_conditioned<T>(kind, n, random);
      for (const auto& [of_rows, of_columns] : spreads<T>()) {
        INFO("seed ", SEED, ", pattern ", static_cast<int>(kind), ", order ", n, ", exponents to ",
             of_rows, " and ", of_columns);
        // Less, so that the small elements of the inverse are in range too.
        const units in(n, of_rows * 3 / 4, of_columns * 3 / 4, random);
        plane<T> a = in.applied_to(plain);
        plane<T> out = a;
        inverse.that_takes(std::tuple(a.matrix(), out.matrix()), [&](const auto& call) {
          call(a.matrix(), out.matrix());
          plane<T> back = in.transposed().applied_to(out);
          const matrix_view<T> left = back.matrix();
          const matrix_view<T> right = plain.matrix();
          long double worst = 0;
          for (std::size_t at = 0; at < n * n; ++at) {
            long double sum = at / n == at % n ? -1 : 0;
            for (std::size_t k = 0; k < n; ++k)
              sum += static_cast<long double>(left(at / n, k)) * right(k, at % n);
            if (!(std::abs(sum) <= worst)) worst = std::abs(sum);
          }
          CHECK(worst < 32 * std::numeric_limits<T>::epsilon());
        });
      }
    }
  }
  CHECK(inverse.unreached() == "");
}

TEST_CASE_TEMPLATE("a singular matrix is singular in any units", T, float, double) {
  test::every_variant solve(ec::bundle_of<solver<T>, ec::lib::solve>());
  std::mt19937_64 random(SEED);
  for (const pattern kind : patterns) {
    for (const std::size_t n : {3U, 20U, 60U}) {
      plane<T> plain = well_conditioned<T>(kind, n, random);
      const matrix_view<T> rows = plain.matrix();
      for (std::size_t j = 0; j < n; ++j) rows(0, j) = (3 * rows(1, j)) - rows(2, j);
      for (const auto& [of_rows, of_columns] : spreads<T>()) {
        INFO("seed ", SEED, ", pattern ", static_cast<int>(kind), ", order ", n, ", exponents to ",
             of_rows, " and ", of_columns);
        plane<T> a = units(n, of_rows, of_columns, random).applied_to(plain);
        std::vector<T> x(n, 1);
        solve.that_takes(std::tuple(a.matrix(), x, std::span(x)), [&](const auto& call) {
          CHECK_THROWS_AS(call(a.matrix(), x, x), ec::lib::singular_matrix);
        });
      }
    }
  }
}

TEST_CASE("a right-hand side that is not finite gives a solution that is not") {
  plane<double> a{{2, 1}, {1, 3}};
  std::vector<double> x{1, NAN};
  ec::lib::solve(a.matrix(), x, x);
  CHECK(std::isnan(x[0]));
}
