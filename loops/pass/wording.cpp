#include "loops/pass/wording.hpp"

#include <llvm/Support/SaveAndRestore.h>

#include "loops/pass/names.hpp"

namespace ec::detail::loops {
namespace {

bool is_negated(const SCEV* term) {
  const auto* factor = dyn_cast<SCEVConstant>(isa<SCEVMulExpr>(term) ? term->operands()[0] : term);
  return factor != nullptr && factor->getAPInt().isNegative() &&
         !factor->getAPInt().isMinSignedValue();
}

StringRef symbol_of(unsigned opcode) {
  using I = Instruction;
  static const DenseMap<unsigned, StringRef> symbols{
      {I::SDiv, "/"},  {I::UDiv, "/"}, {I::FDiv, "/"}, {I::SRem, "%"}, {I::URem, "%"},
      {I::And, "&"},   {I::Or, "|"},   {I::Xor, "^"},  {I::Shl, "<<"}, {I::AShr, ">>"},
      {I::LShr, ">>"}, {I::FAdd, "+"}, {I::FSub, "-"}, {I::FMul, "*"}};
  return symbols.lookup(opcode);
}

}  // namespace

wording::wording(Function& function, analyses& known, const accessor_names& accessors)
    : evolution_(known.evolution) {
  const auto add = [&](Value* value, const std::string& name) {
    if (value == nullptr || name.empty() || !evolution_.isSCEVable(value->getType())) return;
    const SCEV* expression = evolution_.getSCEV(value);
    while (isa<SCEVCastExpr>(expression)) expression = expression->operands()[0];
    // `i + 1` is called `i` too, once it has been assigned.
    if (!isa<SCEVConstant>(expression) && (!isa<SCEVAddRecExpr>(expression) || isa<PHINode>(value)))
      names_.try_emplace(expression, name);
  };
  for (Argument& each : function.args())
    add(&each, each.getName().contains(".coerce") ? "" : variable_name(each));
  for (Instruction& each : instructions(function)) add(&each, variable_name(each));
  for (const auto& [value, name] : accessors) add(value, name);
}

std::string wording::counter_of(const Loop& loop) {
  for (PHINode& phi : loop.getHeader()->phis()) {
    if (!evolution_.isSCEVable(phi.getType())) continue;
    const SCEV* value = evolution_.getSCEV(&phi);
    if (isa<SCEVAddRecExpr>(value) && names_.contains(value)) return names_[value];
  }
  return formatv("iteration(line {0})", loop.getStartLoc() ? loop.getStartLoc().getLine() : 0);
}

auto wording::phrase_of(const SCEV* value) -> phrase {
  if (const auto found = names_.find(value); found != names_.end()) return {found->second};
  const SaveAndRestore deeper(depth_, depth_ + 1);
  if (depth_ > 12) return {"..."};
  if (const auto* constant = dyn_cast<SCEVConstant>(value))
    return {toString(constant->getAPInt(), 10, true)};
  if (const auto* unknown = dyn_cast<SCEVUnknown>(value)) return opaque(unknown->getValue());
  if (const auto* stepping = dyn_cast<SCEVAddRecExpr>(value)) return sequence(*stepping);
  const ArrayRef<const SCEV*> operands = value->operands();
  if (isa<SCEVCastExpr>(value)) return phrase_of(operands[0]);
  if (isa<SCEVAddExpr>(value) || is_negated(value))
    return sum(isa<SCEVAddExpr>(value) ? operands : value);
  if (isa<SCEVUDivExpr>(value)) {
    return {phrase_of(operands[0]).within(binding::quotient) + " / " +
                phrase_of(operands[1]).within(binding::atom),
            binding::quotient};
  }
  SmallVector<std::string> parts;
  for (const SCEV* each : operands)
    parts.push_back(isa<SCEVMulExpr>(value) ? as_factor(each) : (*this)(each));
  if (isa<SCEVMulExpr>(value)) return {join(parts, " * "), binding::product};
  return {(isa<SCEVSMaxExpr, SCEVUMaxExpr>(value) ? "max(" : "min(") + join(parts, ", ") + ")"};
}

/// What is added comes first, and the constant last.
auto wording::sum(ArrayRef<const SCEV*> terms) -> phrase {
  SmallVector<const SCEV*> ordered(terms);
  stable_sort(ordered, [](const SCEV* a, const SCEV* b) {
    return std::pair(is_negated(a), isa<SCEVConstant>(a)) <
           std::pair(is_negated(b), isa<SCEVConstant>(b));
  });
  std::string text;
  for (const SCEV* each : ordered) {
    if (is_negated(each)) {
      text += (text.empty() ? "-" : " - ") +
              phrase_of(evolution_.getNegativeSCEV(each)).within(binding::quotient);
    } else {
      text += (text.empty() ? "" : " + ") + phrase_of(each).within(binding::sum);
    }
  }
  return {text, binding::sum};
}

/// As a multiple of one of the loop's own variables, plus the rest.
auto wording::sequence(const SCEVAddRecExpr& value) -> phrase {
  for (PHINode& phi : value.getLoop()->getHeader()->phis()) {
    if (!phi.getType()->isIntegerTy() || !value.getType()->isIntegerTy() || !value.isAffine())
      continue;
    const auto* own = dyn_cast<SCEVAddRecExpr>(evolution_.getSCEV(&phi));
    if (own == nullptr || !names_.contains(own)) continue;
    const auto like = [&](const SCEV* part) {
      return evolution_.getTruncateOrSignExtend(part, value.getType());
    };
    const SCEV* step = like(own->getStepRecurrence(evolution_));
    const SCEV* scale = value.getStepRecurrence(evolution_);
    if (scale == step || scale == evolution_.getNegativeSCEV(step)) {
      scale = scale == step ? evolution_.getOne(value.getType())
                            : evolution_.getMinusOne(value.getType());
    } else if (!step->isOne()) {
      continue;
    }
    // A stand-in, which keeps the sum from folding into a sequence again.
    const SCEV* variable = evolution_.getUnknown(&phi);
    names_.try_emplace(variable, std::string(names_[own]));
    return phrase_of(evolution_.getAddExpr(
        value.getStart(),
        evolution_.getMulExpr(scale,
                              evolution_.getMinusSCEV(like(variable), like(own->getStart())))));
  }
  const unsigned line =
      value.getLoop()->getStartLoc() ? value.getLoop()->getStartLoc().getLine() : 0;
  return {formatv("{0} + {1} * iteration(line {2})", (*this)(value.getStart()),
                  as_factor(value.getStepRecurrence(evolution_)), line),
          binding::sum};
}

auto wording::opaque(Value* value) -> phrase {
  if (std::string name = variable_name(*value); !name.empty()) return {name};
  if (const auto* real = dyn_cast<ConstantFP>(value);
      real != nullptr && real->getType()->getScalarSizeInBits() <= 64)
    return {formatv("{0}", real->getValue().convertToDouble())};
  const SaveAndRestore deeper(depth_, depth_ + 1);
  auto* made = dyn_cast<Instruction>(value);
  if (made == nullptr || depth_ > 12) return {"..."};
  const auto operand = [&](unsigned i) {
    Value* part = made->getOperand(i);
    return evolution_.isSCEVable(part->getType()) ? phrase_of(evolution_.getSCEV(part))
                                                  : opaque(part);
  };
  if (isa<CastInst, FreezeInst>(made)) return operand(0);
  if (isa<LoadInst>(made)) return {loaded_from(made->getOperand(0))};
  if (const StringRef symbol = symbol_of(made->getOpcode()); !symbol.empty()) {
    return {formatv("{0} {1} {2}", operand(0).within(binding::atom), symbol,
                    operand(1).within(binding::atom)),
            symbol == "/" ? binding::quotient : binding::loose};
  }
  if (const auto* call = dyn_cast<CallBase>(made);
      call != nullptr && call->getCalledFunction() != nullptr) {
    SmallVector<std::string> arguments;
    for (unsigned i = 0; i < call->arg_size(); ++i) arguments.push_back(operand(i).text);
    return {function_name(call->getCalledFunction()->getName()) + "(" + join(arguments, ", ") +
            ")"};
  }
  return {"(the value" + at_line(*made) + ")"};
}

std::string wording::loaded_from(Value* address) {
  const auto text = [&](Value* value) { return phrase_of(evolution_.getSCEV(value)); };
  if (isa<GlobalVariable, AllocaInst>(address)) return variable_name(*address);
  auto* step = dyn_cast<GetElementPtrInst>(address);
  if (step == nullptr) return "*" + text(address).within(binding::atom);
  const std::string object = text(step->getPointerOperand()).within(binding::atom);
  // Clang names the address of a field after it.
  const StringRef field = step->getName().split('.').first.rtrim("0123456789");
  if (step->hasAllConstantIndices() && !is_contained({"", "arrayidx", "add"}, field))
    return object == "this" ? field.str() : object + "->" + field.str();
  if (step->getSourceElementType()->isIntegerTy(8) && step->hasAllConstantIndices())
    return formatv("*({0} + {1} bytes)", object, text(step->getOperand(1)).text);
  return object + "[" + text(step->getOperand(step->getNumOperands() - 1)).text + "]";
}

}  // namespace ec::detail::loops
