// The first try is the usual one: scale the rows, and pivot on the greatest element. How well that
// does depends on the units of the columns, so its result is kept only if it proves good.
//
// The second try takes its pivots from the matrix's `balance`, and scales nothing. Other units
// then change only the exponents of what it computes. It alone calls a matrix singular.
#include "variants/solve/solver.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "variants/common/bands.hpp"
#include "variants/solve/elimination.hpp"
#include "variants/solve/folds.hpp"

namespace ec::lib::detail {
namespace {

template <class T>
constexpr T epsilon = std::numeric_limits<T>::epsilon();

[[noreturn]] void refuse_as_singular(const char* function) {
  throw singular_matrix(std::string("ec::lib::")
                            .append(function)
                            .append(": the matrix is singular to working precision"));
}

/// Whether x is exact for a system that differs from this one by a few roundings in each element.
/// By Oettli and Prager, each residual is then small beside its terms.
template <class T, class Sum>
bool fits(matrix_view<const T> a, std::span<const T> b, const Sum* residuals, const Sum* terms) {
  const std::size_t n = a.rows;
  const Sum allowed = epsilon<T> * (2 + std::sqrt(static_cast<Sum>(n)));
  for (std::size_t i = 0; i < n; ++i) {
    const Sum needed = std::abs(residuals[i]) / allowed;
    if (needed < std::abs(b[i])) continue;
    // An unknown that underflows is as right as it can be.
    if (!std::isfinite(terms[i]) ||
        !(needed <= terms[i] ||
          needed <= Sum{greatest_magnitude(a.row(i), n)} * std::numeric_limits<T>::min()))
      return false;
  }
  return true;
}

template <class Wide>
struct solution {
  /// The unknowns, `terms`, and the residuals.
  boost::container::small_vector<residual_of<Wide>, 12> numbers;
  bool fits = false;

  auto x() { return std::span(numbers.data(), numbers.size() / 3); }
  /// For each equation, the sum of the magnitudes of its terms.
  auto terms() { return std::span(numbers.data() + x().size(), x().size()); }
  auto residuals() { return std::span(numbers.data() + (2 * x().size()), x().size()); }

  template <class T>
  void copy_to(std::span<T> out) const {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = static_cast<T>(numbers[i]);
  }
};

/// With a few steps of iterative refinement, if it needs them.
template <class T, class Wide, class AddTerms>
solution<Wide> solved(const linear_system<Wide>& system, matrix_view<const T> a,
                      std::span<const T> b, AddTerms add_terms) {
  const std::size_t n = b.size();
  solution<Wide> found;
  found.numbers.resize(3 * n);
  const auto x = found.x();
  const auto terms = found.terms();
  const auto residuals = found.residuals();
  std::ranges::copy(b, residuals.begin());
  for (int step = 0; step < 4 && !found.fits; ++step) {
    system.add_solution(residuals.data(), x.data());
    add_terms(a, x.data(), residuals.data(), terms.data());
    for (std::size_t i = 0; i < n; ++i) {
      residuals[i] = b[i] - residuals[i];
      terms[i] += std::abs(b[i]);
    }
    found.fits = fits(a, b, residuals.data(), terms.data());
  }
  return found;
}

/// The spectral radius of |inverse| |block|, which is the least condition number that any scaling
/// gives the block (Bauer, 1963). Near a singular matrix that product has nearly rank one, so the
/// power method needs few rounds.
template <class Wide, class Element>
Wide least_condition(matrix_view<Wide> inverse, const Element& block) {
  const std::size_t n = inverse.rows;
  std::vector<Wide> x(n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) x[j] += std::abs(inverse(j, i) * block(i, j));
  }
  // A pivot of zero has left a NaN or an infinity.
  if (!std::ranges::all_of(x, [](Wide each) { return std::isfinite(each); }))
    return std::numeric_limits<Wide>::infinity();
  const auto k = static_cast<std::size_t>(std::ranges::max_element(x) - x.begin());
  std::ranges::fill(x, 0);
  x[k] = 1;
  std::vector<Wide> y(n);
  for (int round = 0; round < 4; ++round) {
    const Wide growth = x[k];
    for (std::size_t i = 0; i < n; ++i) {
      const auto term = [&](std::size_t j) { return std::abs(block(i, j)) * x[j]; };
      y[i] = fold<Wide>(n, term, std::plus()) / growth;
    }
    for (std::size_t i = 0; i < n; ++i) {
      const auto term = [&](std::size_t j) { return std::abs(inverse(i, j)) * y[j]; };
      x[i] = fold<Wide>(n, term, std::plus());
    }
  }
  return x[k];
}

template <class T, class Wide>
class second_try {
 public:
  /// Throws `singular_matrix`.
  second_try(const char* function, context& ctx, const matrix_passes<Wide>& passes,
             matrix_view<const T> a, const balance& order)
      : ctx_(ctx),
        passes_(passes),
        a_(a),
        order_(order),
        system_(passes, a, order),
        storage_(a.rows * a.rows),
        inverse_{storage_.data(), a.rows, a.rows} {
    system_.factorise(ctx);
    std::size_t first = 0;
    for (const std::size_t end : order.block_ends) {
      if (is_singular(first, end - first)) refuse_as_singular(function);
      first = end;
    }
  }

  [[nodiscard]] solution<Wide> solve(std::span<const T> b) const {
    solution<Wide> found = solved(system_, a_, b, add_terms_by_rows<T, Wide>);
    if (found.fits) return found;
    // Unknowns of very different sizes call for other pivots: by Skeel, those that are greatest
    // beside the terms of their equations.
    balance by_terms = order_;
    for (std::size_t i = 0; i < b.size(); ++i) {
      const Wide terms = found.terms()[i];
      if (!std::isfinite(terms)) return found;
      by_terms.weights[i] =
          -static_cast<double>(std::log2(terms + std::numeric_limits<Wide>::denorm_min()));
    }
    linear_system<Wide> system(passes_, a_, by_terms);
    system.factorise(ctx_);
    solution<Wide> other = solved(system, a_, b, add_terms_by_rows<T, Wide>);
    return other.fits ? other : found;
  }

  void invert(matrix_view<T> out) const {
    if (order_.block_ends.size() > 1) passes_.invert(ctx_, system_.lu(), inverse_);
    for (std::size_t i = 0; i < out.rows; ++i) {
      for (std::size_t j = 0; j < out.rows; ++j)
        out(system_.column(i), system_.row(j)) = static_cast<T>(inverse_(i, j));
    }
  }

 private:
  /// Of a block on the diagonal. Its inverse is left in `inverse_`.
  [[nodiscard]] bool is_singular(std::size_t first, std::size_t size) const {
    const matrix_view<Wide> inverse = inverse_.part(first, first, size, size);
    passes_.invert(ctx_, system_.lu().part(first, first, size, size), inverse);
    const auto block = [&](std::size_t i, std::size_t j) -> Wide {
      return a_(system_.row(first + i), order_.columns[first + j]);
    };
    return !(least_condition(inverse, block) < 1 / (2 * epsilon<T>));
  }

  context& ctx_;
  const matrix_passes<Wide>& passes_;
  matrix_view<const T> a_;
  const balance& order_;
  linear_system<Wide> system_;
  scratch<Wide> storage_;
  matrix_view<Wide> inverse_;
};

/// Whether a `double` holds products and quotients of three numbers that matter, as it does for any
/// floats.
template <class T>
bool doubles_suffice(matrix_view<const T> a, std::span<const T> b, const balance& order) {
  constexpr double most = 0x1p300;
  for (std::size_t k = 0; k < a.rows; ++k) {
    if (greatest_magnitude(a.row(k), a.rows) > most) return false;
    if (std::abs(a(order.rows[k], order.columns[k])) < 1 / most) return false;
  }
  return std::ranges::none_of(b, [](double each) {
    return each != 0 && (std::abs(each) > most || std::abs(each) < 1 / most);
  });
}

template <class T, class Use>
void try_again(const char* function, const solver<T>& by, matrix_view<const T> a,
               std::span<const T> b, const Use& use) {
  const std::optional<balance> order = balance_of(a);
  if (!order) refuse_as_singular(function);
  if constexpr (std::same_as<T, double>) {
    if (!doubles_suffice(a, b, *order))
      return use(second_try(function, by.ctx, by_elimination<long double>, a, *order));
  }
  use(second_try(function, by.ctx, by.wide, a, *order));
}

}  // namespace

template <class T>
void solver<T>::solve(matrix_view<const T> a, std::span<const T> b, std::span<T> x) const {
  check_view("solve", "a", a);
  if (a.columns != a.rows || b.size() != a.rows || x.size() != a.rows) {
    refuse("solve", "a is {}x{}, b has {} values and x has {}; all four must be equal",
           {a.rows, a.columns, b.size(), x.size()});
  }
  const auto first = [&]() -> std::optional<solution<T>> {
    linear_system<T> system("solve", ctx, own, a);
    system.factorise(ctx);
    if (ctx.cores() == 1) {
      if (!system.is_well_conditioned()) return std::nullopt;
      return solved(system, a, b, own.add_terms);
    }
    bool is_sound = false;
    std::optional<solution<T>> found;
    ctx.split([&] { is_sound = system.is_well_conditioned(); },
              [&] { found = solved(system, a, b, own.add_terms); });
    return is_sound ? found : std::nullopt;
  }();
  const auto is_finite = [](T each) { return std::isfinite(each); };
  if (first && (first->fits || !std::ranges::all_of(b, is_finite))) return first->copy_to(x);
  try_again("solve", *this, a, b, [&](const auto& again) {
    const auto second = again.solve(b);
    second.fits || !first ? second.copy_to(x) : first->copy_to(x);
  });
}

template <class T>
void solver<T>::invert(matrix_view<const T> a, matrix_view<T> out) const {
  check_view("inverse", "a", a);
  check_view("inverse", "out", out);
  if (a.columns != a.rows || out.rows != a.rows || out.columns != a.rows) {
    refuse("inverse", "a is {}x{} and out is {}x{}; all four must be equal",
           {a.rows, a.columns, out.rows, out.columns});
  }
  // To test an inverse would take as long as to make it, so only an even matrix gets a first try.
  if (linear_system<T> system("inverse", ctx, own, a); system.is_even()) {
    system.factorise(ctx);
    if (system.is_well_conditioned()) {
      own.invert(ctx, system.lu(), out);
      return share_out(ctx, a.rows, [&](std::size_t i, std::size_t rows) {
        system.finish_inverse(out.part(i, 0, rows, a.rows));
      });
    }
  }
  try_again<T>("inverse", *this, a, {}, [&](const auto& again) { again.invert(out); });
}

template struct solver<float>;
template struct solver<double>;

}  // namespace ec::lib::detail
