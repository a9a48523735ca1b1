#include "variants/filter2d/generator.hpp"

#include <map>
#include <numeric>
#include <optional>
#include <stdexcept>

#include "variants/filter2d/separable.hpp"

namespace ec::lib::detail {
namespace {

/// A weighted sum that leaves out zeros, multiplies once for all the terms whose weights differ
/// only in sign, and not at all for ones.
template <class Number>
class weighted_terms {
  using value = gen::value<Number>;

 public:
  void add(Number weight, const value& term) {
    if (weight == 0) return;
    const auto [group, is_new] = groups_.try_emplace(std::abs(weight), weight, term);
    auto& [first_weight, sum] = group->second;
    if (!is_new) sum = weight == first_weight ? sum + term : sum - term;
  }

  /// Adds the terms to `sum`, and forgets them.
  void move_to(std::optional<value>& sum) {
    for (const auto& [size, group] : std::exchange(groups_, {})) {
      const auto& [weight, terms] = group;
      if (!sum) {
        sum = terms * weight;
      } else {
        sum = weight > 0 ? *sum + (terms * size) : *sum - (terms * size);
      }
    }
  }

 private:
  std::map<Number, std::pair<Number, value>> groups_;
};

/// Row i of the kernel is `scales[i]` times `rows[i]`. Rows that are multiples of one another get
/// the same pattern, so the graph computes their sum along a line once.
template <class Number>
struct factored_kernel {
  std::vector<Number> scales;
  std::vector<std::vector<Number>> rows;
};

factored_kernel<float> factor_reals(matrix_view<const float> kernel) {
  factored_kernel<float> made;
  const bool separable = is_separable(kernel);
  const kernel_place heaviest = heaviest_weight(kernel);
  for (std::size_t i = 0; i < kernel.rows; ++i) {
    const float* row = kernel.row(separable ? heaviest.row : i);
    made.rows.emplace_back(row, row + kernel.columns);
    made.scales.push_back(separable ? kernel(i, heaviest.column) / row[heaviest.column] : 1);
  }
  return made;
}

factored_kernel<int> factor_integers(matrix_view<const float> kernel, int shift) {
  factored_kernel<int> made;
  for (std::size_t i = 0; i < kernel.rows; ++i) {
    std::vector<int>& row = made.rows.emplace_back();
    int scale = 0;
    for (std::size_t j = 0; j < kernel.columns; ++j) {
      const int weight = row.emplace_back(std::ldexp(kernel(i, j), shift));
      scale = scale == 0 ? weight : std::gcd(scale, weight) * (scale < 0 ? -1 : 1);
    }
    for (int& weight : row) weight /= scale != 0 ? scale : 1;
    made.scales.push_back(scale);
  }
  return made;
}

/// The power of two that makes whole numbers of the weights, if sums of bytes then fit in 16 bits.
std::optional<int> integer_shift(std::span<const float> weights) {
  const bool is_signed = std::ranges::any_of(weights, [](float each) { return each < 0; });
  for (int shift = 0; shift <= 8; ++shift) {
    bool are_whole = true;
    float total = 0;
    for (const float each : weights) {
      const float scaled = std::ldexp(each, shift);
      are_whole = are_whole && scaled == std::floor(scaled);
      total += std::abs(scaled);
    }
    if (are_whole)
      return total <= (is_signed ? 128.0F : 256.0F) ? std::optional(shift) : std::nullopt;
  }
  return std::nullopt;
}

/// Clamps a sum of weighted bytes, on the sides where it could pass a byte's range. A NaN becomes
/// 0.
gen::value<float> within_levels(gen::value<float> sum, std::span<const float> weights) {
  float gain = 0;
  for (const float each : weights) gain += std::max(each, 0.0F);
  if (std::ranges::min(weights) < 0) sum = gen::select(sum > 0, sum, 0);
  return gain <= 1.001F ? sum : gen::min(sum, 255);
}

/// Reads each pixel of the window once, line by line. `pixel(i, j)` loads one, and
/// `finish(row, sum)` stores a result.
template <class Number, class Pixel, class Finish>
void filter_window(std::size_t rows_at_once, const factored_kernel<Number>& kernel,
                   const Pixel& pixel, const Finish& finish) {
  using value = gen::value<Number>;
  const std::size_t height = kernel.rows.size();
  std::vector<std::optional<value>> sums(rows_at_once);
  for (std::size_t line = 0; line < height + rows_at_once - 1; ++line) {
    for (std::size_t row = line - std::min(line, height - 1); row <= line && row < rows_at_once;
         ++row) {
      const std::vector<Number>& weights = kernel.rows[line - row];
      weighted_terms<Number> terms;
      for (std::size_t j = 0; j < weights.size(); ++j) terms.add(weights[j], value(pixel(line, j)));
      if (std::ranges::count(kernel.rows, weights) > 1 || kernel.scales[line - row] != 1) {
        std::optional<value> along;
        terms.move_to(along);
        if (along) terms.add(kernel.scales[line - row], *along);
      }
      terms.move_to(sums[row]);
    }
  }
  // Last, since a load waits behind a store whose address differs by a multiple of 4 KiB.
  for (std::size_t row = 0; row < rows_at_once; ++row) finish(row, sums[row].value_or(value{}));
}

}  // namespace

template <class T>
void filter_code(std::size_t rows_at_once, std::size_t columns, std::span<const float> weights,
                 gen::span<const T> lines, gen::span<const std::size_t> starts, gen::span<T> out,
                 gen::index stride, gen::index width) {
  if (!std::ranges::all_of(weights, [](float each) { return std::isfinite(each); }))
    throw std::invalid_argument("a weight is not finite");
  const matrix_view<const float> kernel{weights.data(), weights.size() / columns, columns};
  gen::for_each(gen::max(width, least_span), [&](const gen::index& x) {
    const auto pixel = [&](std::size_t i, std::size_t j) { return lines[starts[i] + x + j]; };
    const auto store = [&](std::size_t row, const auto& level) { out[(row * stride) + x] = level; };
    if constexpr (std::is_floating_point_v<T>) {
      filter_window(rows_at_once, factor_reals(kernel), pixel, store);
    } else if (const auto shift = integer_shift(weights)) {
      filter_window(rows_at_once, factor_integers(kernel, *shift), pixel,
                    [&](std::size_t row, gen::value<int> sum) {
                      // A half goes to the even side.
                      if (*shift != 0)
                        sum = (sum + ((1 << (*shift - 1)) - 1) + ((sum >> *shift) & 1)) >> *shift;
                      store(row, gen::clamp(sum, 0, 255));
                    });
    } else {
      filter_window(rows_at_once, factor_reals(kernel), pixel,
                    [&](std::size_t row, const gen::value<float>& sum) {
                      store(row, gen::rint(within_levels(sum, weights)));
                    });
    }
  });
}

#define EC_LIB_CODE_FOR(T)                                                                        \
  template void filter_code(std::size_t, std::size_t, std::span<const float>, gen::span<const T>, \
                            gen::span<const std::size_t>, gen::span<T>, gen::index, gen::index);
EC_LIB_CODE_FOR(std::uint8_t)
EC_LIB_CODE_FOR(float)

}  // namespace ec::lib::detail
