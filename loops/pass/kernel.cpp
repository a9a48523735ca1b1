// Each value becomes a variable, and each block a label. Integers are unsigned, and read as signed
// where an operation asks for that. loops/runtime/opencl.cpp says what is in `words`.
#include "loops/pass/kernel.hpp"

#include "loops/pass/clones.hpp"
#include "loops/pass/effects.hpp"

namespace ec::detail::loops {
namespace {

constexpr std::size_t most_groups = 16;

/// Empty if OpenCL has none.
std::string type_name(const Type* type) {
  if (type->isFloatTy()) return "float";
  if (type->isDoubleTy()) return "double";
  if (type->isPointerTy() || type->isIntegerTy(64)) return "ulong";
  if (type->isIntegerTy(32)) return "uint";
  if (type->isIntegerTy(16)) return "ushort";
  return type->isIntegerTy(8) || type->isIntegerTy(1) ? "uchar" : "";
}

// In these, {0} to {2} are the operands, and {3} and {4} the first two as signed numbers.

StringRef operator_text(unsigned opcode) {
  using I = Instruction;
  static const DenseMap<unsigned, StringRef> texts{{I::Add, "{0} + {1}"},
                                                   {I::Sub, "{0} - {1}"},
                                                   {I::Mul, "1U * {0} * {1}"},
                                                   {I::UDiv, "{0} / {1}"},
                                                   {I::SDiv, "{3} / {4}"},
                                                   {I::URem, "{0} % {1}"},
                                                   {I::SRem, "{3} % {4}"},
                                                   {I::Shl, "(1U * {0}) << {1}"},
                                                   {I::LShr, "{0} >> {1}"},
                                                   {I::AShr, "{3} >> {1}"},
                                                   {I::And, "{0} & {1}"},
                                                   {I::Or, "{0} | {1}"},
                                                   {I::Xor, "{0} ^ {1}"},
                                                   {I::FAdd, "{0} + {1}"},
                                                   {I::FSub, "{0} - {1}"},
                                                   {I::FMul, "{0} * {1}"},
                                                   {I::FDiv, "{0} / {1}"},
                                                   {I::FNeg, "-{0}"},
                                                   {I::Trunc, "{0}"},
                                                   {I::ZExt, "{0}"},
                                                   {I::SExt, "{3}"},
                                                   {I::FPTrunc, "{0}"},
                                                   {I::FPExt, "{0}"},
                                                   {I::UIToFP, "{0}"},
                                                   {I::SIToFP, "{3}"},
                                                   {I::FPToUI, "(ulong){0}"},
                                                   {I::FPToSI, "(long){0}"},
                                                   {I::Freeze, "{0}"},
                                                   {I::PtrToInt, "{0}"},
                                                   {I::IntToPtr, "{0}"},
                                                   {I::Select, "{0} ? {1} : {2}"}};
  return texts.lookup(opcode);
}

StringRef intrinsic_text(Intrinsic::ID which) {
  using namespace Intrinsic;
  static const DenseMap<ID, StringRef> texts{{smin, "min({3}, {4})"},
                                             {smax, "max({3}, {4})"},
                                             {umin, "min({0}, {1})"},
                                             {umax, "max({0}, {1})"},
                                             {Intrinsic::abs, "abs({3})"},
                                             {ctpop, "popcount({0})"},
                                             {uadd_sat, "add_sat({0}, {1})"},
                                             {usub_sat, "sub_sat({0}, {1})"},
                                             {sadd_sat, "add_sat({3}, {4})"},
                                             {ssub_sat, "sub_sat({3}, {4})"},
                                             {Intrinsic::fabs, "fabs({0})"},
                                             {Intrinsic::sqrt, "sqrt({0})"},
                                             {Intrinsic::floor, "floor({0})"},
                                             {Intrinsic::ceil, "ceil({0})"},
                                             {Intrinsic::trunc, "trunc({0})"},
                                             {Intrinsic::copysign, "copysign({0}, {1})"},
                                             {Intrinsic::fma, "fma({0}, {1}, {2})"}};
  return texts.lookup(which == fmuladd ? Intrinsic::fma : which);
}

/// Operand i, or the last if it has fewer.
const Value* input(const Instruction& of, unsigned i) {
  const auto* call = dyn_cast<CallInst>(&of);
  return of.getOperand(std::min(i, (call != nullptr ? call->arg_size() : of.getNumOperands()) - 1));
}

std::string comparison_text(const CmpInst& test) {
  if (isa<FCmpInst>(test)) {
    // A predicate's bits are the outcomes for which it holds.
    const std::array outcomes{" || {0} == {1}", " || {0} > {1}", " || {0} < {1}",
                              " || isunordered({0}, {1})"};
    std::string text = "0";
    for (std::size_t bit = 0; bit < outcomes.size(); ++bit)
      text += (test.getPredicate() >> bit) & 1 ? outcomes[bit] : "";
    return text;
  }
  const std::array symbols{"==", "!=", ">", ">=", "<", "<=", ">", ">=", "<", "<="};
  const std::string symbol = symbols[test.getPredicate() - CmpInst::ICMP_EQ];
  return test.isSigned() ? "{3} " + symbol + " {4}" : "{0} " + symbol + " {1}";
}

/// Whether the host's code generator may still choose how to round. No kernel could follow it.
bool has_open_rounding(const Function& body) {
  bool multiplies = false;
  bool adds = false;
  for (const Instruction& each : instructions(body)) {
    if (!isa<FPMathOperator>(each)) continue;
    if (each.hasAllowReassoc() || each.hasAllowReciprocal() || each.hasApproxFunc()) return true;
    if (!each.hasAllowContract()) continue;
    multiplies |= is_contained({Instruction::FMul, Instruction::FDiv}, each.getOpcode());
    adds |= is_contained({Instruction::FAdd, Instruction::FSub}, each.getOpcode());
  }
  return multiplies && adds && fuses(body);
}

/// A device has no exception flags, so the kernel notes those that an operation may have raised.
/// Here {0} to {2} are the operands, {3} is the result, and {4} is FLT or DBL.
std::string raising_text(const Instruction& one) {
  const auto* call = dyn_cast<IntrinsicInst>(&one);
  const Intrinsic::ID called = call != nullptr ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
  const bool scales = is_contained({Instruction::FMul, Instruction::FDiv}, one.getOpcode()) ||
                      isa<FPTruncInst>(one) || called == Intrinsic::fma ||
                      called == Intrinsic::fmuladd;
  if (!scales && called != Intrinsic::sqrt &&
      !is_contained({Instruction::FAdd, Instruction::FSub}, one.getOpcode()))
    return "";
  const auto note = [](const std::string& when, raised_flag flag) {
    return "if (" + when + ") raised |= " + std::to_string(static_cast<unsigned>(flag)) + ";\n";
  };
  const std::string from_finite = "isinf({3}) && isfinite({0}) && isfinite({1}) && isfinite({2})";
  std::string text =
      note("isnan({3}) && !isnan({0}) && !isnan({1}) && !isnan({2})", raised_flag::invalid);
  if (one.getOpcode() == Instruction::FDiv) {
    text += note(from_finite + " && {1} == 0", raised_flag::division_by_zero) +
            note(from_finite + " && {1} != 0", raised_flag::overflow);
  } else {
    text += note(from_finite, raised_flag::overflow);
  }
  if (!scales) return text;
  const std::string is_tiny = "fabs({3}) <= {4}_MIN && {0} != 0 && {1} != 0 && isfinite({1})";
  // What is left when larger terms cancel is exact.
  const std::string of_tiny_terms = " && fabs({2}) <= 4 * {4}_MIN / {4}_EPSILON / {4}_EPSILON";
  return text + note(call != nullptr ? is_tiny + of_tiny_terms : is_tiny, raised_flag::underflow);
}

class printer {
 public:
  printer(description& about, const outlined& nest)
      : about_(about), nest_(nest), sizes_(nest.body->getDataLayout()) {}

  /// Empty if something has no OpenCL.
  std::string print() {
    std::string variables;
    for (const BasicBlock& block : *nest_.body) {
      body_ += name(&block) + ":;\n";
      for (const Instruction& each : block) {
        if (is_annotation(each)) continue;
        if (!each.getType()->isVoidTy()) {
          variables += formatv(isa<PHINode>(each) ? "{0} {1}, next_{1};\n" : "{0} {1};\n",
                               type(&each), name(&each));
        }
        statement(each);
      }
    }
    return is_plain_ ? heading() + variables + body_ + "}\n" : "";
  }

 private:
  std::string heading() const {
    const std::size_t levels = about_.touched.divisible.size();
    const std::size_t items = about_.input_words;
    std::string text = about_.uses_doubles ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
    text += "#pragma OPENCL FP_CONTRACT OFF\nkernel void nest(global const ulong* words";
    for (std::size_t g = 0; g < groups_; ++g) text += formatv(", global uchar* block{0}", g);
    text += formatv(
        ", global uint* flags) {{\nuint raised = 0;\n"
        "ulong item = get_global_id(0), ranges[{0}];\nif (item >= words[{1}]) return;\n",
        2 * levels, items);
    for (std::size_t j = levels; j-- > 0;) {
      text += formatv(
          "ranges[{0}] = 0; ranges[{1}] = words[{2}];\n"
          "if (words[{3}]) ranges[{0}] = item % words[{2}], ranges[{1}] = ranges[{0}] + 1, item /= "
          "words[{2}];\n",
          2 * j, (2 * j) + 1, items + 1 + (2 * j), items + 2 + (2 * j));
    }
    for (std::size_t g = 0; g < groups_; ++g)
      text += formatv("const ulong origin{0} = words[{1}];\n", g, items + 1 + (2 * levels) + g);
    return text;
  }

  std::string type(const Value* value) {
    std::string text = type_name(value->getType());
    is_plain_ &= !text.empty();
    about_.uses_doubles |= value->getType()->isDoubleTy();
    return text;
  }

  std::string name(const Value* value) {
    return "v" + std::to_string(names_.try_emplace(value, names_.size()).first->second);
  }

  std::string operand(const Value* value) {
    if (isa<Instruction>(value)) return name(value);
    if (const auto* real = dyn_cast<ConstantFP>(value)) {
      return formatv("as_{0}({1}{2})", type(value),
                     real->getValue().bitcastToAPInt().getLimitedValue(),
                     value->getType()->isFloatTy() ? "U" : "UL");
    }
    const auto* integer = dyn_cast<ConstantInt>(value);
    is_plain_ &= integer != nullptr || isa<UndefValue, ConstantPointerNull, Argument>(value);
    return formatv("({0}){1}UL", type(value), integer != nullptr ? integer->getLimitedValue() : 0);
  }

  std::string as_signed(const Value* value) {
    if (value->getType()->isIntegerTy(1)) return "(-(int)" + operand(value) + ")";
    return formatv("as_{0}({1})", StringRef(type(value)).ltrim('u'), operand(value));
  }

  /// The address on the device.
  std::string translated(const Use& pointer) {
    const std::uint32_t group = nest_.groups.lookup(&pointer);
    return formatv("(block{0} + ({1} - origin{0}))", group, operand(pointer));
  }

  std::string place(const Use& pointer, const Value* value, Align alignment) {
    is_plain_ &= alignment.value() >= sizes_.getTypeStoreSize(value->getType());
    return formatv("*(global {0}*){1}", type(value), translated(pointer));
  }

  std::string loaded(const LoadInst& load) {
    if (nest_.groups.contains(&load.getOperandUse(0)))
      return place(load.getOperandUse(0), &load, load.getAlign());
    std::int64_t offset = 0;
    const Value* array = GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, sizes_);
    const std::string word =
        formatv("{0}[{1}]", array == nest_.body->getArg(0) ? "words" : "ranges", offset / 8);
    if (load.getType()->isFloatTy()) return "as_float((uint)" + word + ")";
    return load.getType()->isDoubleTy() ? "as_double(" + word + ")" : word;
  }

  std::string address(const GetElementPtrInst& step) {
    std::conditional_t <
        LLVM_VERSION_MAJOR<20, MapVector<Value*, APInt>, SmallMapVector<Value*, APInt, 4>> scaled;
    APInt constant(64, 0);
    is_plain_ &= step.collectOffset(sizes_, 64, scaled, constant);
    std::string text =
        formatv("{0} + {1}UL", operand(step.getPointerOperand()), constant.getZExtValue());
    for (const auto& [index, scale] : scaled)
      text += formatv(" + (long){0} * {1}UL", as_signed(index), scale.getZExtValue());
    return text;
  }

  std::string expression(const Instruction& one) {
    if (isa<PHINode>(one)) return "next_" + name(&one);
    if (const auto* load = dyn_cast<LoadInst>(&one)) return loaded(*load);
    if (const auto* step = dyn_cast<GetElementPtrInst>(&one)) return address(*step);
    if (isa<BitCastInst>(one))
      return formatv("as_{0}({1})", type(&one), operand(one.getOperand(0)));
    const auto* call = dyn_cast<IntrinsicInst>(&one);
    const std::string text = isa<CmpInst>(one) ? comparison_text(cast<CmpInst>(one))
                             : call != nullptr ? intrinsic_text(call->getIntrinsicID()).str()
                                               : operator_text(one.getOpcode()).str();
    is_plain_ &= !text.empty();
    if (text.empty()) return "";
    about_.divides_floats |=
        one.getType()->isFloatTy() && (text == "{0} / {1}" || text == "sqrt({0})");
    const auto at = [&](unsigned i) { return input(one, i); };
    return formatv(text.c_str(), operand(at(0)), operand(at(1)), operand(at(2)), as_signed(at(0)),
                   as_signed(at(1)));
  }

  std::string jump(const BasicBlock* from, const BasicBlock* to) {
    std::string text = "{ ";
    for (const PHINode& phi : to->phis())
      text += formatv("next_{0} = {1}; ", name(&phi), operand(phi.getIncomingValueForBlock(from)));
    return text + "goto " + name(to) + "; }\n";
  }

  void statement(const Instruction& one) {
    if (const auto* store = dyn_cast<StoreInst>(&one)) {
      const Value* value = store->getValueOperand();
      body_ +=
          place(store->getOperandUse(1), value, store->getAlign()) + " = " + operand(value) + ";\n";
    } else if (isa<MemSetInst, MemCpyInst>(one)) {
      body_ += formatv("for (ulong i = 0; i < {0}; ++i) {1}[i] = {2};\n",
                       operand(one.getOperand(2)), translated(one.getOperandUse(0)),
                       isa<MemSetInst>(one) ? operand(one.getOperand(1))
                                            : translated(one.getOperandUse(1)) + "[i]");
    } else if (const auto* branch = dyn_cast<BranchInst>(&one)) {
      if (branch->isConditional())
        body_ += "if (!" + operand(branch->getCondition()) + ") " +
                 jump(one.getParent(), branch->getSuccessor(1));
      body_ += jump(one.getParent(), branch->getSuccessor(0));
    } else if (isa<ReturnInst>(one)) {
      body_ += "if (raised) atomic_or(flags, raised);\nreturn;\n";
    } else if (one.getType()->isVoidTy()) {
      is_plain_ = false;
    } else {
      body_ += formatv("{0} = ({1})({2}){3};\n", name(&one), type(&one), expression(one),
                       one.getType()->isIntegerTy(1) ? " & 1" : "");
      if (const std::string text = raising_text(one); !text.empty()) {
        body_ +=
            formatv(text.c_str(), operand(input(one, 0)), operand(input(one, 1)),
                    operand(input(one, 2)), name(&one), one.getType()->isFloatTy() ? "FLT" : "DBL");
      }
    }
  }

  description& about_;
  const outlined& nest_;
  const DataLayout& sizes_;
  DenseMap<const Value*, unsigned> names_;
  std::string body_;
  const std::size_t groups_ = about_.touched.groups();
  bool is_plain_ = groups_ <= most_groups;
};

}  // namespace

void add_kernel(description& about, const outlined& nest) {
  if (!has_open_rounding(*nest.body)) about.kernel = printer(about, nest).print();
}

}  // namespace ec::detail::loops
