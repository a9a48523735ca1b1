// Runs the runtime's test on made-up numbers: objects far apart, and rows longer than the loops
// over them. A nest that fails even then, as `a[i] = a[i - 1]` does, is not worth a clone. Passing
// proves nothing, and nothing relies on it.
#include "loops/footprint.hpp"
#include "loops/pass/nest.hpp"

namespace ec::detail::loops {
namespace {

constexpr std::int64_t usual_count = 1000;

class inventor {
 public:
  /// All that a trip count depends on gets the same, small value.
  void add_count(const SCEV* count) {
    SCEVExprContains(count, [&](const SCEV* part) {
      if (isa<SCEVUnknown>(part) && !part->getType()->isPointerTy()) values_[part] = usual_count;
      return false;
    });
  }

  std::int64_t operator()(const SCEV* value) {
    if (const auto found = values_.find(value); found != values_.end()) return found->second;
    const std::int64_t made = invent(value);
    return values_[value] = made;
  }

 private:
  std::int64_t invent(const SCEV* value) {
    if (const auto* constant = dyn_cast<SCEVConstant>(value))
      return constant->getAPInt().sextOrTrunc(64).getSExtValue();
    if (isa<SCEVUnknown, SCEVVScale>(value))
      return value->getType()->isPointerTy() ? ++pointers_ << 48 : 16'411 + (4'099 * ++integers_);
    wide result = (*this)(value->operands().front());
    for (const SCEV* operand : drop_begin(value->operands())) {
      const wide next = (*this)(operand);
      if (isa<SCEVAddExpr, SCEVAddRecExpr>(value))
        result += isa<SCEVAddExpr>(value) ? next : 300 * next;
      if (isa<SCEVMulExpr>(value)) result *= next;
      if (isa<SCEVUDivExpr>(value) && next != 0) result /= next;
      if (isa<SCEVSMaxExpr, SCEVUMaxExpr>(value)) result = std::max(result, next);
      if (isa<SCEVSMinExpr, SCEVUMinExpr, SCEVSequentialUMinExpr>(value))
        result = std::min(result, next);
      result = static_cast<std::int64_t>(result);
    }
    return static_cast<std::int64_t>(result);
  }

  DenseMap<const SCEV*, std::int64_t> values_;
  std::int64_t pointers_ = 0;
  std::int64_t integers_ = 0;
};

/// The constant strides in an address, those of the loops around the nest included.
SmallVector<std::int64_t> constant_strides(const nest_analysis& nest, const form& address) {
  SmallVector<std::int64_t> strides;
  for (const term& each : address.terms) {
    if (each.factor.slot < 0) strides.push_back(each.factor.constant);
  }
  if (address.base.slot < 0) return strides;
  SCEVExprContains(nest.slots[static_cast<std::size_t>(address.base.slot)], [&](const SCEV* part) {
    if (!isa<SCEVAddRecExpr, SCEVMulExpr>(part)) return false;
    const auto* step = dyn_cast<SCEVConstant>(part->operands()[isa<SCEVMulExpr>(part) ? 0 : 1]);
    if (step != nullptr) strides.push_back(step->getAPInt().sextOrTrunc(64).getSExtValue());
    return false;
  });
  return strides;
}

}  // namespace

const access_pair* likely_conflict(const nest_analysis& nest, const access_pattern& touched,
                                   std::uint32_t variable) {
  inventor invented;
  for (const form& last : touched.variables) {
    if (last.base.slot >= 0)
      invented.add_count(nest.slots[static_cast<std::size_t>(last.base.slot)]);
  }
  SmallVector<std::int64_t> numbers;
  for (const SCEV* slot : nest.slots) numbers.push_back(invented(slot));
  footprint likely(touched, numbers.data());

  const auto is_open = [&](std::uint32_t each) {
    return touched.variables[each].base.slot >= 0 || !touched.variables[each].terms.empty();
  };
  for (std::uint32_t each = 0; each < touched.variables.size(); ++each) {
    // Such as `end - begin`, of two numbers or of two pointers.
    if (is_open(each) && (likely.last[each] < 8 || likely.last[each] > 1 << 24))
      likely.last[each] = usual_count / 4;
  }
  // A loop along an array's dimension stays within it.
  for (const access& each : touched.accesses) {
    const auto strides = constant_strides(nest, each.address);
    for (const auto& [own, factor] : each.address.terms) {
      if (!is_open(own) || factor.slot >= 0 || factor.constant == 0) continue;
      for (const std::int64_t larger : strides) {
        const auto room = static_cast<std::int64_t>(
            std::abs(static_cast<double>(larger) / static_cast<double>(factor.constant)) / 2);
        if (room > 1) likely.last[own] = std::min(likely.last[own], room);
      }
    }
  }
  return likely.is_short() ? likely.conflict_across(variable) : nullptr;
}

}  // namespace ec::detail::loops
