#include "loops/pass/reductions.hpp"

namespace ec::detail::loops {
namespace {

/// For a result that is in this operand.
std::optional<operation> operation_on(const Instruction& one, unsigned operand) {
  if (const auto* call = dyn_cast<IntrinsicInst>(&one)) {
    const Intrinsic::ID which = call->getIntrinsicID();
    if (isa<MinMaxIntrinsic>(call) ||
        is_contained({Intrinsic::minnum, Intrinsic::maxnum, Intrinsic::minimum, Intrinsic::maximum},
                     which))
      return which;
    if (which == Intrinsic::fmuladd && operand == 2) return Instruction::FAdd;
    return std::nullopt;
  }
  if (one.getOpcode() == Instruction::Sub && operand == 0) return Instruction::Add;
  if (one.getOpcode() == Instruction::FSub && operand == 0) return Instruction::FAdd;
  if (!is_contained({Instruction::Add, Instruction::Mul, Instruction::And, Instruction::Or,
                     Instruction::Xor, Instruction::FAdd, Instruction::FMul},
                    one.getOpcode()))
    return std::nullopt;
  return cast<BinaryOperator>(one).getOpcode();
}

/// Of a select between the two values that it compares, one of which is `result`.
///
/// `if (x > most) most = x` keeps the first of equals and passes over a NaN, and so does combining
/// ranges in their order by the same test. Any other test needs leave to ignore both.
std::optional<operation> extreme_in(const SelectInst& choice, const Value* result) {
  const auto* test = dyn_cast<FCmpInst>(choice.getCondition());
  if (test == nullptr || !test->hasOneUse()) return std::nullopt;
  const bool keeps_if_true = choice.getTrueValue() == result;
  const Value* other = keeps_if_true ? choice.getFalseValue() : choice.getTrueValue();
  if ((!keeps_if_true && choice.getFalseValue() != result) || other == result ||
      !is_contained(test->operand_values(), other))
    return std::nullopt;
  CmpInst::Predicate replaces = keeps_if_true ? test->getInversePredicate() : test->getPredicate();
  if (test->getOperand(0) == result) replaces = CmpInst::getSwappedPredicate(replaces);
  if (test->hasNoNaNs() && test->hasNoSignedZeros())
    replaces = CmpInst::getStrictPredicate(CmpInst::getOrderedPredicate(replaces));
  if (replaces != CmpInst::FCMP_OGT && replaces != CmpInst::FCMP_OLT) return std::nullopt;
  return replaces;
}

bool is_omp_simd(const Loop& loop) {
  return getBooleanLoopAttribute(&loop, "llvm.loop.vectorize.enable") &&
         findOptionMDForLoop(&loop, "llvm.loop.parallel_accesses") != nullptr;
}

}  // namespace

std::optional<reduction> as_reduction(PHINode& phi, const Loop& loop) {
  SmallSetVector<Instruction*, 8> chain;
  chain.insert(&phi);
  const Value* result = phi.getIncomingValueForBlock(loop.getLoopLatch());
  for (std::size_t next = 0; next < chain.size(); ++next) {
    for (User* user : chain[next]->users()) {
      if (loop.contains(cast<Instruction>(user))) {
        chain.insert(cast<Instruction>(user));
      } else if (chain[next] != result) {
        return std::nullopt;
      }
    }
  }
  const auto is_in_chain = [&](Value* value) {
    return chain.contains(dyn_cast<Instruction>(value));
  };
  std::optional<operation> shared;
  for (Instruction* link : drop_begin(chain)) {
    if (isa<PHINode>(link)) {
      if (link->getParent() == loop.getHeader() || !all_of(link->operands(), is_in_chain))
        return std::nullopt;
      continue;
    }
    if (isa<SelectInst>(link)) {
      // One whose condition is in the chain is judged with that comparison.
      if (!is_in_chain(link->getOperand(0)) && !all_of(drop_begin(link->operands()), is_in_chain))
        return std::nullopt;
      continue;
    }
    if (count_if(link->operands(), is_in_chain) != 1) return std::nullopt;
    const Use& so_far = *find_if(link->operands(), is_in_chain);
    const auto* choice = link->hasOneUse() ? dyn_cast<SelectInst>(link->user_back()) : nullptr;
    const auto own = choice != nullptr && choice->getCondition() == link
                         ? extreme_in(*choice, so_far)
                         : operation_on(*link, so_far.getOperandNo());
    if (!own || (shared && own != shared)) return std::nullopt;
    shared = own;
  }
  const auto decides_by_result = [&](Instruction* link) {
    return isa<SelectInst>(link) && is_in_chain(link->getOperand(0)) &&
           !isa<FCmpInst>(link->getOperand(0));
  };
  if (!shared || !is_contained(chain, result) || any_of(chain, decides_by_result))
    return std::nullopt;
  return reduction{&phi, *shared, {chain.begin(), chain.end()}};
}

bool reduction::needs_its_order(const Loop& loop) const {
  const auto is_ordered = [](const Instruction* link) {
    if (isa<PHINode, SelectInst, FCmpInst>(link) || !isa<FPMathOperator>(link)) return false;
    const auto* call = dyn_cast<IntrinsicInst>(link);
    // Which of two zeros these give is not specified.
    if (call != nullptr &&
        is_contained({Intrinsic::minnum, Intrinsic::maxnum}, call->getIntrinsicID()))
      return !link->hasNoSignedZeros();
    return !link->hasAllowReassoc();
  };
  return any_of(chain, is_ordered) && !is_omp_simd(loop);
}

Value* reduction::neutral(Value* start) const {
  const auto* opcode = std::get_if<Instruction::BinaryOps>(&taken_by);
  // Taking the start into a minimum twice does no harm.
  return opcode != nullptr ? ConstantExpr::getBinOpIdentity(*opcode, start->getType()) : start;
}

Value* reduction::combine(IRBuilderBase& builder, Value* earlier, Value* later) const {
  if (const auto* opcode = std::get_if<Instruction::BinaryOps>(&taken_by))
    return builder.CreateBinOp(*opcode, earlier, later);
  if (const auto* replaces = std::get_if<CmpInst::Predicate>(&taken_by))
    return builder.CreateSelect(builder.CreateFCmp(*replaces, later, earlier), later, earlier);
  return builder.CreateBinaryIntrinsic(std::get<Intrinsic::ID>(taken_by), earlier, later);
}

}  // namespace ec::detail::loops
