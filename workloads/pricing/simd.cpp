// A path in each lane.
#include "workloads/pricing/scheme.hpp"

#define EC_HIGHWAY_FILE "workloads/pricing/simd.cpp"
#include <ec/highway_targets.hpp>
// After the targets.
#include <hwy/contrib/math/math-inl.h>

// One lane gains nothing, and a scalable vector cannot be a member.
#if HWY_TARGET != HWY_SCALAR && !HWY_HAVE_SCALABLE
HWY_BEFORE_NAMESPACE();
namespace ec::detail::pricing::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> floats;
constexpr hn::ScalableTag<std::uint32_t> words;
constexpr std::size_t lanes = hn::MaxLanes(floats);
using word_vector = hn::Vec<decltype(words)>;

struct real {
  HWY_INLINE real() {}  // NOLINT(modernize-use-equals-default): that would not get the target.
  HWY_INLINE real(float value) : held(hn::Set(floats, value)) {}
  HWY_INLINE real(hn::Vec<decltype(floats)> values) : held(values) {}
  hn::Vec<decltype(floats)> held;
};

HWY_INLINE real operator+(real a, real b) { return hn::Add(a.held, b.held); }
HWY_INLINE real operator-(real a, real b) { return hn::Sub(a.held, b.held); }
HWY_INLINE real operator*(real a, real b) { return hn::Mul(a.held, b.held); }
HWY_INLINE real operator/(real a, real b) { return hn::Div(a.held, b.held); }
HWY_INLINE real fmax(real a, real b) { return hn::Max(a.held, b.held); }
HWY_INLINE real fmin(real a, real b) { return hn::Min(a.held, b.held); }
HWY_INLINE real fabs(real a) { return hn::Abs(a.held); }
HWY_INLINE real sqrt(real a) { return hn::Sqrt(a.held); }
HWY_INLINE real exp(real a) { return hn::Exp(floats, a.held); }
HWY_INLINE real expm1(real a) { return hn::Expm1(floats, a.held); }
HWY_INLINE real log(real a) { return hn::Log(floats, a.held); }
HWY_INLINE bool all_below(real a, real bound) {
  return hn::AllTrue(floats, hn::Lt(a.held, bound.held));
}

struct path_id {
  word_vector low;
  word_vector high;
};

/// The halves of each lane's product.
HWY_INLINE path_id multiply(word_vector a, std::uint32_t by) {
  const hn::ScalableTag<std::uint64_t> pairs;
  const word_vector factor = hn::Set(words, by);
  const auto even = hn::MulEven(a, factor);
  const auto odd =
      hn::MulEven(hn::BitCast(words, hn::ShiftRight<32>(hn::BitCast(pairs, a))), factor);
  return {hn::OddEven(hn::BitCast(words, hn::ShiftLeft<32>(odd)), hn::BitCast(words, even)),
          hn::OddEven(hn::BitCast(words, odd), hn::BitCast(words, hn::ShiftRight<32>(even)))};
}

/// Random123's Philox4x32-10, of which it has no vector form.
HWY_INLINE void draw(const scheme* s, const path_id& path, unsigned block, real* into) {
  word_vector a = path.low;
  word_vector b = path.high;
  word_vector c = hn::Set(words, block);
  word_vector d = hn::Zero(words);
#pragma GCC unroll 10
  for (unsigned round = 0; round < 10; ++round) {
    const auto [first_low, first_high] = multiply(a, 0xD2511F53);
    const auto [second_low, second_high] = multiply(c, 0xCD9E8D57);
    a = hn::Xor(hn::Xor(second_high, b), hn::Set(words, s->key_low + (round * 0x9E3779B9)));
    c = hn::Xor(hn::Xor(first_high, d), hn::Set(words, s->key_high + (round * 0xBB67AE85)));
    b = second_low;
    d = first_low;
  }
  const hn::ScalableTag<std::int32_t> integers;
  into[0] = hn::ConvertTo(floats, hn::BitCast(integers, a));
  into[1] = hn::ConvertTo(floats, hn::BitCast(integers, b));
  into[2] = hn::ConvertTo(floats, hn::BitCast(integers, c));
  into[3] = hn::ConvertTo(floats, hn::BitCast(integers, d));
}

#define EC_PRICING_FUNCTION HWY_INLINE
#define EC_PRICING_UNROLLED _Pragma("GCC unroll 4")
EC_PRICING_PATH(EC_PRICING_AS_CODE)

sums in_lanes(const scheme own, std::uint64_t first, std::uint64_t count) {
  // As arrays, which the compiler adds as vectors.
  double payoffs[lanes]{};
  double squares[lanes]{};
  double gaps[lanes]{};
  double gap_squares[lanes]{};
  const auto add = [](double* to, double* to_squares, const float* values) {
    for (std::size_t i = 0; i < lanes; ++i) {
      to[i] += values[i];
      to_squares[i] += double{values[i]} * values[i];
    }
  };
  for (std::uint64_t done = 0; done < count; done += lanes, first += lanes) {
    const word_vector start = hn::Set(words, static_cast<std::uint32_t>(first));
    const word_vector low = hn::Add(start, hn::Iota(words, 0));
    const word_vector high = hn::Sub(hn::Set(words, static_cast<std::uint32_t>(first >> 32U)),
                                     hn::VecFromMask(words, hn::Lt(low, start)));
    const auto is_wanted = hn::FirstN(floats, std::min<std::uint64_t>(count - done, lanes));
    const outcome made = outcome_of(&own, {low, high});
    HWY_ALIGN float values[lanes];
    hn::Store(hn::IfThenElseZero(is_wanted, made.payoff.held), floats, values);
    add(payoffs, squares, values);
    if (own.steps == 1) continue;
    hn::Store(hn::IfThenElseZero(is_wanted, made.gap.held), floats, values);
    add(gaps, gap_squares, values);
  }
  sums block;
  for (std::size_t i = 0; i < lanes; ++i)
    block.add({payoffs[i], squares[i], gaps[i], gap_squares[i]});
  return block;
}

tally in_lanes(const simulation& given, path_range paths) {
  return in_blocks(given, paths, [&](std::uint64_t first, std::uint64_t count) {
    return in_lanes(given.path, first, count);
  });
}

}  // namespace

EC_HIGHWAY_VARIANT(simulate)
tally black_scholes_simd(const black_scholes& model, const contract& option, path_range paths) {
  return in_lanes(prepare(model, option, paths), paths);
}

EC_HIGHWAY_VARIANT(simulate)
tally heston_simd(const heston& model, const contract& option, path_range paths) {
  return in_lanes(prepare(model, option, paths), paths);
}

}  // namespace ec::detail::pricing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
