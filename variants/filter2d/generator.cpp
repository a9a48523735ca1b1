// A kernel gives the bits of the vector variant that it takes over from. On floats it does the same
// operations in the same order. Only on integers, where all is exact, does it regroup.
#include "variants/filter2d/generator.hpp"

#include <map>
#include <numeric>
#include <optional>
#include <stdexcept>

namespace ec::lib::detail {
namespace {

using real = gen::value<float>;
using whole = gen::value<int>;

/// Reads each pixel of the window once, line by line. `add(sum, i, line)` adds what row i of the
/// kernel makes of a line, and `finish(row, sum)` stores a result.
template <class Value, class Add, class Finish>
void filter_window(std::size_t rows_at_once, std::size_t height, const Add& add,
                   const Finish& finish) {
  std::vector<Value> sums(rows_at_once);
  for (std::size_t line = 0; line < height + rows_at_once - 1; ++line) {
    for (std::size_t row = line - std::min(line, height - 1); row <= line && row < rows_at_once;
         ++row) {
      add(sums[row], line - row, line);
    }
  }
  // Last, since a load waits behind a store whose address differs by a multiple of 4 KiB.
  for (std::size_t row = 0; row < rows_at_once; ++row) finish(row, sums[row]);
}

/// `pixel(line, j)` loads one. The graph computes a sum along a line once for all the rows.
template <class Pixel, class Finish>
void filter_reals(std::size_t rows_at_once, matrix_view<const float> kernel, bool fuses,
                  const Pixel& pixel, const Finish& finish) {
  const auto weigh = [&](real& sum, float weight, const real& term) {
    if (weight == 0) return;
    if (std::abs(weight) == 1) {
      sum = weight > 0 ? sum + term : sum - term;
    } else {
      sum = fuses ? gen::fma(term, weight, sum) : sum + (term * weight);
    }
  };
  const auto weigh_line = [&](real& sum, const float* weights, std::size_t line) {
    for (std::size_t j = 0; j < kernel.columns; ++j) weigh(sum, weights[j], real(pixel(line, j)));
  };
  const auto factors = is_separable(kernel) ? std::optional(factors_of(kernel)) : std::nullopt;
  const auto add = [&](real& sum, std::size_t i, std::size_t line) {
    if (!factors) return weigh_line(sum, kernel.row(i), line);
    real along{};
    weigh_line(along, factors->across.data(), line);
    weigh(sum, factors->down[i], along);
  };
  filter_window<real>(rows_at_once, kernel.rows, add, finish);
}

/// The weights are those of `kernel` times `scale`. Each row's common factor is taken out,
/// so that rows that are multiples of one another share their sum along a line; and weights that
/// differ only in sign share a multiplication.
template <class Pixel, class Finish>
void filter_integers(std::size_t rows_at_once, matrix_view<const float> kernel, int scale,
                     const Pixel& pixel, const Finish& finish) {
  const auto add = [&](whole& sum, std::size_t i, std::size_t line) {
    const auto weight = [&](std::size_t j) {
      return static_cast<int>(std::lround(double{kernel(i, j)} * scale));
    };
    int factor = 0;
    for (std::size_t j = 0; j < kernel.columns; ++j)
      factor = factor == 0 ? weight(j) : std::gcd(factor, weight(j)) * (factor < 0 ? -1 : 1);
    if (factor == 0) return;
    std::map<int, whole> by_size;
    for (std::size_t j = 0; j < kernel.columns; ++j) {
      const int own = weight(j) / factor;
      whole& terms = by_size[std::abs(own)];
      terms = own > 0 ? terms + pixel(line, j) : terms - pixel(line, j);
    }
    whole along{};
    for (const auto& [size, terms] : by_size) along += terms * size;
    sum = factor > 0 ? sum + (along * factor) : sum - (along * -factor);
  };
  filter_window<whole>(rows_at_once, kernel.rows, add, finish);
}

/// The nearest whole quotient. A half goes to the even side.
whole rounded(const whole& sum, int scale) {
  if (scale % 2 == 1) return (sum + (scale / 2)) / scale;
  const int shift = std::countr_zero(static_cast<unsigned>(scale));
  return (sum + ((scale / 2) - 1) + ((sum >> shift) & 1)) >> shift;
}

/// Clamps a sum of weighted bytes, on the sides where it could pass a byte's range. A NaN becomes
/// 0.
real within_levels(real sum, std::span<const float> weights) {
  float gain = 0;
  for (const float each : weights) gain += std::max(each, 0.0F);
  if (std::ranges::min(weights) < 0) sum = gen::select(sum > 0, sum, 0);
  return gain <= 1.001F ? sum : gen::min(sum, 255);
}

}  // namespace

std::optional<int> integer_scale(std::span<const float> weights) {
  const auto count = static_cast<int>(weights.size());
  if (count % 2 == 1 && std::ranges::count(weights, 1 / static_cast<float>(count)) == count)
    return count;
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
      return total <= (is_signed ? 128.0F : 256.0F) ? std::optional(1 << shift) : std::nullopt;
  }
  return std::nullopt;
}

template <class T>
void filter_code(std::size_t rows_at_once, bool fuses, std::size_t columns,
                 std::span<const float> weights, gen::span<const T> lines,
                 gen::span<const std::size_t> starts, gen::span<T> out, gen::index stride,
                 gen::index width) {
  if (!std::ranges::all_of(weights, [](float each) { return std::isfinite(each); }))
    throw std::invalid_argument("a weight is not finite");
  const matrix_view<const float> kernel{weights.data(), weights.size() / columns, columns};
  gen::for_each(gen::max(width, least_span), [&](const gen::index& x) {
    const auto pixel = [&](std::size_t i, std::size_t j) { return lines[starts[i] + x + j]; };
    const auto store = [&](std::size_t row, const auto& level) { out[(row * stride) + x] = level; };
    if constexpr (std::is_floating_point_v<T>) {
      filter_reals(rows_at_once, kernel, fuses, pixel, store);
    } else if (const auto scale = integer_scale(weights)) {
      filter_integers(rows_at_once, kernel, *scale, pixel, [&](std::size_t row, const whole& sum) {
        store(row, gen::clamp(rounded(sum, *scale), 0, 255));
      });
    } else {
      filter_reals(rows_at_once, kernel, fuses, pixel, [&](std::size_t row, const real& sum) {
        store(row, gen::rint(within_levels(sum, weights)));
      });
    }
  });
}

#define EC_LIB_CODE_FOR(T)                                                                  \
  template void filter_code(std::size_t, bool, std::size_t, std::span<const float>,         \
                            gen::span<const T>, gen::span<const std::size_t>, gen::span<T>, \
                            gen::index, gen::index);
EC_LIB_CODE_FOR(std::uint8_t)
EC_LIB_CODE_FOR(float)

}  // namespace ec::lib::detail
