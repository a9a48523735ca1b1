// Two accesses meet if a linear equation has a solution within bounds. In a real nest each stride
// exceeds what the smaller ones can add up to, so a search from the largest has almost no choices.
#include "loops/footprint.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace ec::detail::loops {
namespace {

/// No sum of a form's terms overflows if each is within this.
constexpr wide farthest = wide{1} << 56;

wide floor_of(wide a, std::int64_t b) {
  // A division of 128 bits is a call, and several times as slow.
  if (const auto narrow = static_cast<std::int64_t>(a); narrow == a)
    return (narrow / b) - (narrow % b < 0 ? 1 : 0);
  return (a / b) - (a % b < 0 ? 1 : 0);
}
wide ceiling_of(wide a, std::int64_t b) { return -floor_of(-a, b); }

class equation {
 public:
  /// Adds `factor` times an unknown that lies in `range`.
  void add(std::int64_t factor, interval range) {
    if (factor == 0 || (range.least == 0 && range.most == 0)) return;
    if (factor < 0) return add(-factor, {-range.most, -range.least});
    unknown* same =
        std::ranges::find(std::span(unknowns_.data(), count_), factor, &unknown::factor).base();
    if (same == unknowns_.data() + count_) unknowns_[count_++] = {factor, {0, 0}};
    same->range = {same->range.least + range.least, same->range.most + range.most};
  }

  /// Whether the sum can be in `target`. If that takes too long to find out, it can.
  bool reaches(interval target) {
    const std::span all(unknowns_.data(), count_);
    std::ranges::sort(all, {}, &unknown::factor);
    int steps = 2000;
    return search(all, target, steps);
  }

 private:
  struct unknown {
    std::int64_t factor;
    interval range;
  };

  static bool search(std::span<const unknown> all, interval target, int& steps) {
    if (all.empty()) return target.least <= 0 && 0 <= target.most;
    const auto [factor, range] = all.back();
    const auto smaller = all.first(all.size() - 1);
    interval rest{0, 0};
    std::int64_t divisor = factor;
    for (const unknown& each : smaller) {
      rest = {rest.least + (each.factor * each.range.least),
              rest.most + (each.factor * each.range.most)};
      divisor = std::gcd(divisor, each.factor);
    }
    if (floor_of(target.most, divisor) * divisor < target.least) return false;
    const wide end = std::min(range.most, floor_of(target.most - rest.least, factor));
    for (wide x = std::max(range.least, ceiling_of(target.least - rest.most, factor)); x <= end;
         ++x) {
      if (--steps < 0) return true;
      if (search(smaller, {target.least - (factor * x), target.most - (factor * x)}, steps))
        return true;
    }
    return false;
  }

  std::array<unknown, 2 * most_variables> unknowns_;
  std::size_t count_ = 0;
};

}  // namespace

footprint::footprint(const access_pattern& of, const std::int64_t* numbers)
    : pattern_(of), numbers_(numbers) {
  for (std::size_t i = 0; i < of.variables.size(); ++i)
    last[i] =
        static_cast<std::int64_t>(std::clamp<wide>(range_of(of.variables[i]).most, 0, farthest));
}

interval footprint::range_of(const form& given) const {
  interval range{value(given.base), value(given.base)};
  for (const auto& [variable, factor] : given.terms) {
    const wide reach = wide{value(factor)} * last[variable];
    (reach < 0 ? range.least : range.most) += reach;
  }
  return range;
}

interval footprint::bytes_of(const access& one) const {
  const auto [least, most] = range_of(one.address);
  return {least, most + one.bytes - 1};
}

bool footprint::is_short() const {
  const auto fits = [&](const form& each) {
    const auto [least, most] = range_of(each);
    return most - least < farthest && least >= INT64_MIN && most <= INT64_MAX;
  };
  return std::ranges::all_of(pattern_.variables, fits) &&
         std::ranges::all_of(pattern_.accesses, fits, &access::address);
}

bool footprint::is_sound() const {
  return is_short() && std::ranges::all_of(pattern_.assumptions, [&](const assumption& each) {
           const auto [least, most] = range_of(each.value);
           return least >= each.least && most <= each.most;
         });
}

const access_pair* footprint::conflict_across(std::uint32_t variable) const {
  if (last[variable] == 0) return nullptr;
  const auto found = std::ranges::find_if(pattern_.pairs, [&](const access_pair& each) {
    return may_meet(pattern_.accesses[each.write], pattern_.accesses[each.other], variable);
  });
  return found != pattern_.pairs.end() ? &*found : nullptr;
}

bool footprint::may_meet(const access& a, const access& b, std::uint32_t across) const {
  const interval of_a = bytes_of(a);
  const interval of_b = bytes_of(b);
  if (of_a.most < of_b.least || of_b.most < of_a.least) return false;

  // The sum is b's address less a's, without their bases.
  const wide apart = wide{value(b.address.base)} - value(a.address.base);
  const interval overlap{1 - wide{b.bytes} - apart, wide{a.bytes} - 1 - apart};
  const wide n = last[across];
  const auto meets = [&](interval distance) {
    equation sum;
    const auto add_others = [&](const access& one, int sign) {
      std::int64_t own = 0;
      for (const auto& [variable, factor] : one.address.terms) {
        const wide reach = wide{sign} * last[variable];
        if (variable == across) own = value(factor);
        if (variable != across)
          sum.add(value(factor), {std::min<wide>(reach, 0), std::max<wide>(reach, 0)});
      }
      return own;
    };
    const std::int64_t stride_a = add_others(a, -1);
    const std::int64_t stride_b = add_others(b, 1);
    // With b at i + distance and a at i. Taking those as unrelated can only find more.
    sum.add(stride_b, distance);
    sum.add(stride_b - stride_a, {0, n});
    return sum.reaches(overlap);
  };
  return meets({1, n}) || (!is_alike(a, b) && meets({-n, -1}));
}

}  // namespace ec::detail::loops
