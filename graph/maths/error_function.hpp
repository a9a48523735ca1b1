// erf and erfc. SLEEF's work in twice the precision, and take four to eight times as long as these.
//
// Each polynomial is a minimax fit, by Lawson's method, whose error is under half an ulp of the
// result. Only + - * and / are used, so every level gives the same bits.
#pragma once

#include <bit>

#include "graph/maths/vectors.hpp"

namespace ec::detail {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

/// Coefficients, from the constant on, of:
///   near_zero    erf(x) / x - 1, in x * x, up to 1
///   fourth_root  that of erfc(x), in x - 1, up to `saturated`
///   exponential  (exp(r) - 1 - r) / (r * r), within log(2) / 2 of zero
///   scaled       erfc(x) exp(x * x) (x + pivot), in (x - pivot) / (x + pivot), up to `vanished`
template <class T>
struct fits;

// NOLINTBEGIN(modernize-avoid-c-arrays,modernize-use-std-numbers)
template <>
struct fits<float> {
  using bits = std::uint32_t;
  static constexpr int digits = 23;
  static constexpr float saturated = 4, vanished = 10.1F, pivot = 2;
  static constexpr float log2_high = 0x1.62e4p-1F, log2_low = 0x1.7f7d1cp-20F;
  static constexpr float near_zero[] = {0.128379166F,   -0.376126271F,  0.112836F,
                                        -0.0268544392F, 0.00518952486F, -0.00080207479F,
                                        7.88880759e-05F};
  static constexpr float fourth_root[] = {0.629769539F,   -0.415488149F,   0.00436384702F,
                                          0.0505949967F,  -0.00317780395F, -0.00622611127F,
                                          0.00184631907F, -0.000160585674F};
  static constexpr float exponential[] = {0.50000001F, 0.166665181F, 0.0416662067F, 0.00836897051F,
                                          0.00139504195F};
  static constexpr float scaled[] = {
      1.02158271F,    -0.687160926F, 0.279471527F,     -0.0364358869F,   -0.0215028877F,
      0.00643512883F, 0.0030431478F, -0.000726143054F, -0.000529378715F, -4.7011371e-05F};
};

template <>
struct fits<double> {
  using bits = std::uint64_t;
  static constexpr int digits = 52;
  static constexpr double saturated = 6, vanished = 27.3, pivot = 4;
  static constexpr double log2_high = 0x1.62e42feep-1, log2_low = 0x1.a39ef35793c76p-33;
  static constexpr double near_zero[] = {
      0.12837916709551256,     -0.3761263890318355,    0.11283791670945247,
      -0.026866170643275133,   0.0052239776074150665,  -0.0008548325989315816,
      0.00012055295309694716,  -1.492474446622836e-05, 1.6447515362006656e-06,
      -1.6209158985119356e-07, 1.372290623990275e-08,  -7.801063597341836e-10};
  static constexpr double fourth_root[] = {
      0.6297695139034098,     -0.41548532216165157,    0.004315721727852486,
      0.05089054940312582,    -0.004030979244591828,   -0.004930831388080971,
      0.0007768019148637117,  0.00029609527903080895,  -7.336096945542871e-05,
      -9.566896593401227e-06, 3.7011267915788e-06,     1.970423810203959e-07,
      -9.30903256494465e-08,  -3.172458834949992e-08,  1.2102194962563252e-08,
      -6.927712747275115e-10, -2.8959514514588033e-10, 6.651345795610161e-11,
      -5.892120815646548e-12, 2.0250838297748238e-13};
  static constexpr double exponential[] = {
      0.5000000000000013,    0.1666666666666669,    0.04166666666651309,    0.008333333333311484,
      0.0013888888947597815, 0.0001984126990872636, 2.4801489352309337e-05, 2.7557223635079628e-06,
      2.763148915696546e-07, 2.5115636696114028e-08};
  static constexpr double scaled[] = {
      1.095995661000491,       -0.9765487290808824,     0.7732087022652409,
      -0.5408538313131881,     0.3308515878777895,      -0.17401093724147323,
      0.07638151491425452,     -0.02637005331666842,    0.006112055601638995,
      -0.00028095907070614954, -0.0004550523556185812,  0.0001768139162150016,
      -3.636333688640067e-06,  -1.8864650424773503e-05, 4.6967712144064145e-06,
      1.4324870132845032e-06,  -8.485593673587623e-07,  -8.687389482187562e-08,
      1.2437071840980397e-07,  9.619635744947745e-09,   -1.384623432530568e-08,
      -2.7691871736533834e-09};
};

template <class T>
class error_function {
  using fit = fits<T>;
  using reals = vector<T>;
  using word = typename fit::bits;
  using words = vector<word>;
  static constexpr word sign = word{1} << ((8 * sizeof(T)) - 1);

 public:
  static reals erf(reals x) {
    const reals size = at_most(reals(words(x) & ~sign), fit::saturated);
    const reals near = size + (size * polynomial(fit::near_zero, size * size));
    const reals root = polynomial(fit::fourth_root, size - 1);
    const reals far = 1 - ((root * root) * (root * root));
    return reals(words(size < 1 ? near : far) | (words(x) & sign));
  }

  static reals erfc(reals x) {
    const reals size = at_most(reals(words(x) & ~sign), fit::vanished);
    const reals square = size * size;
    // What that lost in rounding, since the upper half of the digits has an exact square.
    const auto high = reals(words(size) & (~word{0} << ((fit::digits / 2) + 1)));
    const reals lost = ((high * high) - square) + ((size - high) * (size + high));
    const reals inverse = 1 / (size + fit::pivot);
    // It is scaled up meanwhile, so that a denormal result is rounded once.
    const reals tail = polynomial(fit::scaled, (size - fit::pivot) * inverse) * inverse *
                       decay(square, lost) * T(0x1p-64);
    return x < 0 ? 2 - tail : tail;
  }

 private:
  /// A NaN stays.
  static reals at_most(reals x, T most) { return x > most ? reals{} + most : x; }

  /// By Estrin's scheme, since a body mostly waits for the result. The lowest term is added last.
  template <std::size_t Count>
  static reals polynomial(const T (&terms)[Count], reals x) {
    return terms[0] + (x * some_terms<Count - 1>(terms + 1, x));
  }

  template <std::size_t Count>
  static reals some_terms(const T* terms, reals x) {
    if constexpr (Count == 1) {
      return terms[0] - reals{};
    } else {
      constexpr std::size_t half = std::bit_ceil(Count) / 2;
      reals power = x;
#pragma GCC unroll 8
      for (std::size_t i = 1; i < half; i *= 2) power *= power;
      return some_terms<half>(terms, x) + (power * some_terms<Count - half>(terms + half, x));
    }
  }

  /// exp(-(y + correction)) times 2 to the 64.
  static reals decay(reals y, reals correction) {
    // Adding this leaves the nearest integer in the low bits.
    constexpr T shifter = T(1.5) * T(word{1} << fit::digits);
    const reals shifted = (y * T(-1.4426950408889634)) + shifter;
    const reals whole = shifted - shifter;
    const reals rest = ((whole * -fit::log2_high) - y) - (whole * fit::log2_low) - correction;
    const auto scale =
        reals((words(shifted) << fit::digits) + (words(reals{} + 1) + (word{64} << fit::digits)));
    return (1 + (rest + (rest * rest * polynomial(fit::exponential, rest)))) * scale;
  }
};
// NOLINTEND(modernize-avoid-c-arrays,modernize-use-std-numbers)

}  // namespace
}  // namespace ec::detail
