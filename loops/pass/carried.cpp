#include "loops/pass/carried.hpp"

#include "loops/pass/names.hpp"

namespace ec::detail::loops {
namespace {

/// The opcode, or the negated intrinsic, that adds to a result in this operand. Zero for none.
int operation_on(const Instruction& one, unsigned operand) {
  if (const auto* call = dyn_cast<IntrinsicInst>(&one)) {
    if (isa<MinMaxIntrinsic>(call)) return -static_cast<int>(call->getIntrinsicID());
    const bool is_extreme =
        is_contained({Intrinsic::minnum, Intrinsic::maxnum}, call->getIntrinsicID());
    if (is_extreme && call->hasNoSignedZeros()) return -static_cast<int>(call->getIntrinsicID());
    return call->getIntrinsicID() == Intrinsic::fmuladd && operand == 2 ? Instruction::FAdd : 0;
  }
  switch (one.getOpcode()) {
    case Instruction::Sub: return operand == 0 ? Instruction::Add : 0;
    case Instruction::FSub: return operand == 0 ? Instruction::FAdd : 0;
    case Instruction::Add:
    case Instruction::Mul:
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor:
    case Instruction::FAdd:
    case Instruction::FMul: return static_cast<int>(one.getOpcode());
    default: return 0;
  }
}

int operation_of(const Instruction& one) {
  const int first = operation_on(one, 0);
  return first != 0 ? first : operation_on(one, 2);
}

/// Everything in the loop that the phi flows into must either pass it on, or add to it in one way.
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
  Instruction* sample = nullptr;
  for (Instruction* link : drop_begin(chain)) {
    if (isa<PHINode>(link)) {
      if (link->getParent() == loop.getHeader() || !all_of(link->operands(), is_in_chain))
        return std::nullopt;
    } else if (isa<SelectInst>(link)) {
      if (is_in_chain(link->getOperand(0)) || !all_of(drop_begin(link->operands()), is_in_chain))
        return std::nullopt;
    } else {
      const int operation =
          operation_on(*link, find_if(link->operands(), is_in_chain)->getOperandNo());
      if (operation == 0 || count_if(link->operands(), is_in_chain) != 1) return std::nullopt;
      if (sample != nullptr && operation != operation_of(*sample)) return std::nullopt;
      sample = link;
    }
  }
  if (sample == nullptr || !is_contained(chain, result)) return std::nullopt;
  return reduction{&phi, sample, {chain.begin(), chain.end()}};
}

std::optional<reload> as_reload(PHINode& phi, const Loop& loop, ScalarEvolution& evolution,
                                int depth = 0) {
  Value* latest = phi.getIncomingValueForBlock(loop.getLoopLatch());
  if (auto* source = dyn_cast<PHINode>(latest);
      source != nullptr && source->getParent() == loop.getHeader()) {
    std::optional<reload> found =
        depth < 8 ? as_reload(*source, loop, evolution, depth + 1) : std::nullopt;
    if (found) std::tie(found->phi, found->source) = std::pair(&phi, source);
    return found;
  }
  auto* conversion = dyn_cast<CastInst>(latest);
  auto* load = dyn_cast<LoadInst>(conversion != nullptr ? conversion->getOperand(0) : latest);
  if (load == nullptr || !loop.isInnermost() || !loop.contains(load)) return std::nullopt;
  const auto* address = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(load->getPointerOperand()));
  if (address == nullptr || address->getLoop() != &loop) return std::nullopt;
  const auto* step = dyn_cast<SCEVConstant>(address->getStepRecurrence(evolution));
  if (step == nullptr || !is_known_before(loop, address->getStart(), evolution))
    return std::nullopt;
  return reload{&phi,    load,      address->getStart(), step->getValue()->getSExtValue(),
                nullptr, conversion};
}

}  // namespace

Value* reduction::neutral(Value* start) const {
  const int operation = operation_of(*sample);
  // Taking the start into a minimum twice does no harm.
  if (operation < 0) return start;
  return ConstantExpr::getBinOpIdentity(static_cast<unsigned>(operation), start->getType());
}

Value* reduction::combine(IRBuilderBase& builder, Value* a, Value* b) const {
  const int operation = operation_of(*sample);
  return operation < 0 ? builder.CreateBinaryIntrinsic(static_cast<Intrinsic::ID>(-operation), a, b)
                       : builder.CreateBinOp(static_cast<Instruction::BinaryOps>(operation), a, b);
}

bool is_known_before(const Loop& root, const SCEV* value, ScalarEvolution& evolution) {
  if (isa<SCEVCouldNotCompute>(value) || !evolution.isLoopInvariant(value, &root)) return false;
  return !SCEVExprContains(value, [&](const SCEV* part) {
    if (const auto* quotient = dyn_cast<SCEVUDivExpr>(part))
      return !evolution.isKnownNonZero(quotient->getRHS());
    const auto* sequence = dyn_cast<SCEVAddRecExpr>(part);
    return sequence != nullptr &&
           (!sequence->getLoop()->contains(&root) || !sequence->getLoop()->isLoopSimplifyForm());
  });
}

std::variant<carried_values, obstacle> carried_by(const Loop& loop, const Loop& root,
                                                  ScalarEvolution& evolution) {
  carried_values found;
  for (PHINode& phi : loop.getHeader()->phis()) {
    const auto* sequence = evolution.isSCEVable(phi.getType())
                               ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&phi))
                               : nullptr;
    if (sequence != nullptr && sequence->getLoop() == &loop &&
        is_known_before(root, sequence->getStepRecurrence(evolution), evolution)) {
      found.inductions.push_back({&phi, sequence->getStepRecurrence(evolution)});
      continue;
    }
    const auto named = [&] {
      const std::string name = variable_name(phi);
      return name.empty() ? "a value" : "'" + name + "'";
    };
    if (auto reduced = &loop == &root ? as_reduction(phi, loop) : std::nullopt) {
      const auto is_ordered = [](const Instruction* link) {
        return !isa<PHINode, SelectInst>(link) && isa<FPMathOperator>(link) &&
               !link->hasAllowReassoc();
      };
      if (any_of(reduced->chain, is_ordered))
        return obstacle{named() +
                        " is a floating-point reduction, and reassociation is not allowed"};
      found.reductions.push_back(std::move(*reduced));
    } else if (const auto reloaded =
                   &loop == &root ? as_reload(phi, loop, evolution) : std::nullopt) {
      found.reloads.push_back(*reloaded);
    } else {
      return obstacle{named() + " depends on the iteration before"};
    }
  }
  return found;
}

}  // namespace ec::detail::loops
