#include "loops/pass/forms.hpp"

#include "loops/pass/carried.hpp"

namespace ec::detail::loops {
namespace {

/// A value with a wider range would overlap everything.
constexpr std::int64_t widest_bound = 1 << 17;

template <class Affine, class Change>
Affine with_each(Affine value, const Change& change) {
  value.base = change(value.base);
  for (auto& [variable, factor] : value.factors) factor = change(factor);
  return value;
}

}  // namespace

form_builder::form_builder(const Loop& root, analyses& known)
    : root_(root), evolution_(known.evolution), word_(known.word) {
  for (const Loop* each : root.getLoopsInPreorder()) add_loop(*each);
}

bool form_builder::is_known(const SCEV* value) { return is_known_before(root_, value, evolution_); }

void form_builder::add_loop(const Loop& loop) {
  const SCEV* taken = evolution_.getSymbolicMaxBackedgeTakenCount(&loop);
  const bool is_counted = taken == evolution_.getBackedgeTakenCount(&loop) && is_known(taken);
  is_exact &= is_counted && loop.getExitingBlock() == loop.getLoopLatch();
  if (isa<SCEVCouldNotCompute>(taken) || taken->getType()->getIntegerBitWidth() > 64) return;
  // The expression means nothing where the loop is skipped, and is then usually negative.
  const auto* most = dyn_cast<SCEVConstant>(evolution_.getConstantMaxBackedgeTakenCount(&loop));
  const bool is_signed = most != nullptr && most->getAPInt().isNonNegative();
  const std::size_t assumed = made.assumptions.size();
  const std::optional<affine> last =
      linear(is_signed ? evolution_.getNoopOrSignExtend(taken, word_)
                       : evolution_.getNoopOrZeroExtend(taken, word_),
             loop.getParentLoop());
  if (const auto variable = last ? add_variable(*last) : std::nullopt) {
    variables_[&loop] = *variable;
    counts_[&loop] =
        evolution_.getSMaxExpr(evolution_.getAddExpr(typical_.back(), evolution_.getOne(word_)),
                               evolution_.getZero(word_));
  } else {
    made.assumptions.resize(assumed);
  }
}

std::optional<std::uint32_t> form_builder::variable_of(const Loop& loop) const {
  const auto found = variables_.find(&loop);
  return found != variables_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::uint32_t> form_builder::add_variable(const affine& last) {
  if (made.variables.size() == most_variables) return std::nullopt;
  SmallVector<const SCEV*> typical{last.base};
  for (const auto& [variable, factor] : last.factors) {
    const SCEV* halfway =
        evolution_.getUDivExpr(typical_[variable], evolution_.getConstant(word_, 2));
    typical.push_back(evolution_.getMulExpr(factor, halfway));
  }
  typical_.push_back(evolution_.getAddExpr(typical));
  made.variables.push_back(lowered(last));
  return made.variables.size() - 1;
}

number form_builder::number_of(const SCEV* word) {
  number split;
  const auto* sum = dyn_cast<SCEVAddExpr>(word);
  if (const auto* constant = dyn_cast<SCEVConstant>(sum != nullptr ? sum->getOperand(0) : word)) {
    split.constant = constant->getValue()->getSExtValue();
    if (sum == nullptr) return split;
    word = evolution_.getMinusSCEV(word, constant);
  }
  split.slot = static_cast<std::int32_t>(find(slots, word) - slots.begin());
  if (!is_contained(slots, word)) slots.push_back(word);
  return split;
}

form form_builder::lowered(const affine& words) {
  form result{number_of(words.base)};
  for (const auto& [variable, factor] : words.factors)
    result.terms.push_back({variable, number_of(factor)});
  return result;
}

std::optional<form> form_builder::form_of(const SCEV* value, const Loop* where) {
  const std::size_t assumed = made.assumptions.size();
  if (value->getType()->isPointerTy()) value = evolution_.getPtrToIntExpr(value, word_);
  const std::optional<affine> found =
      isa<SCEVCouldNotCompute>(value) ? std::nullopt : linear(value, where);
  if (found) return lowered(*found);
  made.assumptions.resize(assumed);
  return std::nullopt;
}

bool form_builder::extend(form& address, const SCEV* length, const Loop* where) {
  length = evolution_.getNoopOrZeroExtend(length, word_);
  is_exact &= is_known(length);
  const auto last = linear(evolution_.getMinusSCEV(length, evolution_.getOne(word_)), where);
  const auto variable = last ? add_variable(*last) : std::nullopt;
  if (variable) address.terms.push_back({*variable, {-1, 1}});
  return variable.has_value();
}

auto form_builder::linear(const SCEV* value, const Loop* where) -> std::optional<affine> {
  if (--steps_left_ < 0 || evolution_.getTypeSizeInBits(value->getType()) > 64) return std::nullopt;
  if (is_known(value)) return affine{value};
  if (const auto* added = dyn_cast<SCEVAddExpr>(value)) return sum(*added, where);
  if (isa<SCEVSignExtendExpr, SCEVZeroExtendExpr>(value))
    return extension(*cast<SCEVCastExpr>(value), where);
  if (const auto* cut = dyn_cast<SCEVTruncateExpr>(value)) {
    const auto narrowed = [&](const SCEV* part) {
      return evolution_.getTruncateExpr(part, cut->getType());
    };
    if (const auto whole = linear(cut->getOperand(), where)) return with_each(*whole, narrowed);
  }
  if (const auto* product = dyn_cast<SCEVMulExpr>(value)) {
    SmallVector<const SCEV*> scale(product->operands());
    const auto* varying =
        find_if_not(product->operands(), [&](const SCEV* part) { return is_known(part); });
    scale.erase(scale.begin() + (varying - product->operands().begin()));
    const SCEV* factor = evolution_.getMulExpr(scale);
    const auto scaled = [&](const SCEV* part) { return evolution_.getMulExpr(part, factor); };
    if (const auto rest = is_known(factor) ? linear(*varying, where) : std::nullopt)
      return with_each(*rest, scaled);
  }
  const auto* sequence = dyn_cast<SCEVAddRecExpr>(value);
  if (sequence != nullptr && sequence->getLoop()->contains(where) &&
      variable_of(*sequence->getLoop()) && is_known(sequence->getStepRecurrence(evolution_))) {
    std::optional<affine> start = linear(sequence->getStart(), where);
    if (start)
      start->factors[*variable_of(*sequence->getLoop())] = sequence->getStepRecurrence(evolution_);
    return start;
  }
  return between_bounds(value);
}

auto form_builder::sum(const SCEVAddExpr& value, const Loop* where) -> std::optional<affine> {
  affine total{evolution_.getZero(value.getType())};
  for (const SCEV* operand : value.operands()) {
    const std::optional<affine> part = linear(operand, where);
    if (!part) return std::nullopt;
    total.base = evolution_.getAddExpr(total.base, part->base);
    for (const auto& [variable, factor] : part->factors) {
      const auto [held, is_new] = total.factors.emplace(variable, factor);
      if (!is_new) held->second = evolution_.getAddExpr(held->second, factor);
    }
  }
  return total;
}

/// An extension is affine as long as its operand does not wrap around, which the runtime tests.
auto form_builder::extension(const SCEVCastExpr& value, const Loop* where)
    -> std::optional<affine> {
  const SCEV* operand = value.getOperand();
  const unsigned bits = operand->getType()->getIntegerBitWidth();
  const bool holds_data = SCEVExprContains(
      operand, [&](const SCEV* part) { return isa<SCEVUnknown>(part) && !is_known(part); });
  if (bits < 8 || (bits <= 16 && holds_data)) return between_bounds(&value);
  const std::optional<affine> narrow = linear(operand, where);
  if (!narrow) return std::nullopt;
  const bool is_signed = isa<SCEVSignExtendExpr>(value);
  affine words = with_each(
      *narrow, [&](const SCEV* part) { return evolution_.getSignExtendExpr(part, word_); });
  if (!is_signed && !holds_data) words.base = evolution_.getZeroExtendExpr(narrow->base, word_);
  made.assumptions.push_back(
      {lowered(words), is_signed ? minIntN(bits) : 0,
       is_signed ? maxIntN(bits) : static_cast<std::int64_t>(maxUIntN(bits))});
  return with_each(
      words, [&](const SCEV* part) { return evolution_.getTruncateOrNoop(part, value.getType()); });
}

auto form_builder::between_bounds(const SCEV* value) -> std::optional<affine> {
  const SCEV* least = bound(value, false);
  const SCEV* most = bound(value, true);
  for (const SCEV* each : {least, most}) {
    const auto* constant = dyn_cast<SCEVConstant>(each);
    if (constant != nullptr && constant->getAPInt().abs().ugt(widest_bound)) return std::nullopt;
  }
  const auto variable = add_variable({evolution_.getMinusSCEV(
      evolution_.getNoopOrSignExtend(most, word_), evolution_.getNoopOrSignExtend(least, word_))});
  if (!variable) return std::nullopt;
  // Or the difference has itself wrapped around.
  made.assumptions.push_back({made.variables.back(), 0, INT64_MAX});
  is_exact = false;
  return affine{least, {{*variable, evolution_.getOne(value->getType())}}};
}

/// Signed, and known before the nest. It sees through the clamping of an index.
const SCEV* form_builder::bound(const SCEV* value, bool is_upper) {
  if (is_known(value)) return value;
  const auto* extreme = dyn_cast<SCEVMinMaxExpr>(value);
  const auto is_natural = [&](const SCEV* part) { return evolution_.isKnownNonNegative(part); };
  if (extreme != nullptr && --steps_left_ > 0 &&
      (isa<SCEVSMinExpr, SCEVSMaxExpr>(value) || all_of(extreme->operands(), is_natural))) {
    SmallVector<const SCEV*> bounds;
    for (const SCEV* each : extreme->operands()) bounds.push_back(bound(each, is_upper));
    return isa<SCEVSMaxExpr, SCEVUMaxExpr>(value) ? evolution_.getSMaxExpr(bounds)
                                                  : evolution_.getSMinExpr(bounds);
  }
  if (const auto* wider = dyn_cast<SCEVCastExpr>(value);
      isa<SCEVSignExtendExpr>(value) ||
      (isa<SCEVZeroExtendExpr>(value) && is_natural(wider->getOperand())))
    return evolution_.getSignExtendExpr(bound(wider->getOperand(), is_upper), value->getType());
  if (const auto* sequence = dyn_cast<SCEVAddRecExpr>(value);
      sequence != nullptr && sequence->isAffine() && sequence->hasNoSignedWrap() &&
      is_natural(sequence->getStepRecurrence(evolution_))) {
    if (!is_upper) return bound(sequence->getStart(), false);
    const SCEV* taken = evolution_.getBackedgeTakenCount(sequence->getLoop());
    const SCEV* end = is_known(taken) ? sequence->evaluateAtIteration(taken, evolution_) : value;
    if (is_known(end)) return end;
  }
  return evolution_.getConstant(is_upper ? evolution_.getSignedRangeMax(value)
                                         : evolution_.getSignedRangeMin(value));
}

}  // namespace ec::detail::loops
