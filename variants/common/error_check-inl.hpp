// A transform spreads the rounding of its largest values over the whole block. Results in which
// that could show are computed again, directly.
#if defined(EC_LIB_ERROR_CHECK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EC_LIB_ERROR_CHECK_INL
#undef EC_LIB_ERROR_CHECK_INL
#else
#define EC_LIB_ERROR_CHECK_INL
#endif

#include <algorithm>
#include <cmath>
#include <vector>

#include "variants/common/terms.hpp"
#include "variants/common/weighted_sum-inl.hpp"

#if EC_LIB_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {

/// The error of a direct sum is relative to the sum of the magnitudes of its terms. A transform's
/// result is kept if that is not far below what the transform's own error is relative to.
class error_check {
  using vectors = hn::ScalableTag<float>;
  static constexpr std::size_t at_once = 8;

 public:
  /// So many results are checked together.
  static constexpr std::size_t group = at_once * hn::MaxLanes(vectors());

  using term = weighted_term;

  explicit error_check(std::vector<term> terms)
      : terms_(std::move(terms)), heaviest_(heaviest_of(terms_)) {
    for (const term& each : terms_) norm_ += double{each.weight} * each.weight;
    norm_ = std::sqrt(norm_);
  }

  /// What the terms must exceed, in a block with these peaks. None can if one is not finite.
  [[nodiscard]] float least_for(double sample, double result) const {
    if (sample == 0 && result == 0) return -1;
    // Near underflow, errors are no longer relative to anything.
    constexpr double tiny = 1e-25;
    return static_cast<float>((((sample + tiny) * (norm_ + tiny)) + result + tiny) / 64);
  }

  /// The offsets are from `origin`, for the first result of the group.
  void mend(const float* origin, float least, float* results) const {
    if (is_sound(origin, least, results)) return;
    const auto tap_at = [origin, terms = terms_.data()](std::size_t j) {
      return tap{origin + terms[j].offset, terms[j].weight};
    };
    weigh_vectors<at_once>(terms_.size(), tap_at, 0, results, hn::Lanes(vectors()));
  }

 private:
  /// The terms are no less than the result, nor than those of the heaviest weights. A few of these
  /// nearly always settle it.
  HWY_INLINE bool is_sound(const float* origin, float least, const float* results) const {
    if (!(least < std::numeric_limits<float>::infinity())) return false;
    const vectors d;
    hn::Vec<vectors> terms[at_once];
    EC_LIB_UNROLLED
    for (std::size_t v = 0; v < at_once; ++v)
      terms[v] = hn::Abs(hn::LoadU(d, results + (v * hn::Lanes(d))));
    for (std::size_t used = 0;;) {
      auto smallest = terms[0];
      EC_LIB_UNROLLED
      for (std::size_t v = 1; v < at_once; ++v) smallest = hn::Min(smallest, terms[v]);
      if (hn::AllTrue(d, hn::Gt(smallest, hn::Set(d, least)))) return true;
      if (used == heaviest_.size()) return false;
      for (const std::size_t last = std::min(used + 4, heaviest_.size()); used < last; ++used) {
        const term each = heaviest_[used];
        const auto weight = hn::Set(d, std::abs(each.weight));
        EC_LIB_UNROLLED
        for (std::size_t v = 0; v < at_once; ++v) {
          const auto samples = hn::LoadU(d, origin + each.offset + (v * hn::Lanes(d)));
          terms[v] = hn::MulAdd(hn::Abs(samples), weight, terms[v]);
        }
      }
    }
  }

  std::vector<term> terms_;
  std::vector<term> heaviest_;
  double norm_ = 0;
};

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
