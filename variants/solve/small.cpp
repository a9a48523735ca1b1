// The textbook's passes with constant sizes, so that they unroll.
#include "variants/solve/small.hpp"

#include "variants/solve/elimination.hpp"
#include "variants/solve/triangle.hpp"

namespace ec::lib::detail {
namespace {

template <class T, std::size_t Side>
struct unrolled {
  static_assert(Side <= band);

  template <class U>
  static matrix_view<U> sized(matrix_view<U> matrix) {
    return {matrix.data, Side, Side, matrix.stride};
  }

  [[gnu::flatten]] static void copy_scaled(matrix_view<const T> a, matrix_view<T> copy,
                                           T* __restrict row_scales, T* __restrict column_sums) {
    copy_scaled_by_rows(sized(a), sized(copy), row_scales, column_sums);
  }
  [[gnu::flatten]] static void factorise(context& ctx, linear_system<T>& system) {
    eliminate<T, Side>(ctx, system);
  }
  [[gnu::flatten]] static void substitute(matrix_view<T> lu, T* __restrict x) {
    solve_triangle<false, false>(x, 0, Side, lu);
    solve_triangle<true, true>(x, 0, Side, lu);
  }
  [[gnu::flatten]] static void substitute_transposed(matrix_view<T> lu, T* __restrict x) {
    const auto transposed = [&](std::size_t i, std::size_t k) { return lu(k, i); };
    solve_triangle<false, true>(x, 0, Side, transposed);
    solve_triangle<true, false>(x, 0, Side, transposed);
  }
  [[gnu::flatten]] static void add_terms(matrix_view<const T> a, const double* x,
                                         double* __restrict sums, double* __restrict sizes) {
    add_terms_by_rows(sized(a), x, sums, sizes);
  }
  [[gnu::flatten]] static void invert(context& ctx, matrix_view<T> lu, matrix_view<T> out) {
    invert_by_rows(ctx, sized(lu), sized(out));
  }

  static constexpr matrix_passes<T> passes{copy_scaled,           factorise, substitute,
                                           substitute_transposed, add_terms, invert};
};

}  // namespace

template <class T>
solver<T> unrolled_solver(context& ctx, std::size_t side) {
  static constexpr auto by_side = []<std::size_t... Less>(std::index_sequence<Less...>) {
    return std::array{&unrolled<T, Less + 1>::passes...};
  }(std::make_index_sequence<longest_unrolled>());
  return {ctx, *by_side.at(side - 1), by_elimination<double>};
}

template solver<float> unrolled_solver(context&, std::size_t);
template solver<double> unrolled_solver(context&, std::size_t);

}  // namespace ec::lib::detail
