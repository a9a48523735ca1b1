#include "specialize/helper/instructions.hpp"

#include <algorithm>
#include <ec/detail/graph/vector_maths.hpp>

#include "graph/constants.hpp"

#include "specialize/helper/orc.hpp"

namespace ec::detail::specialize {
namespace {

using graph::is_floating;
using graph::kind;
using graph::op;

LLVMTypeRef in_lanes(LLVMTypeRef type, unsigned lanes) {
  return lanes == 1 ? type : LLVMVectorType(type, lanes);
}

/// A constant takes no flags.
LLVMValueRef with_flags(LLVMValueRef made, LLVMFastMathFlags flags) {
  if (LLVMIsAInstruction(made) != nullptr && LLVMCanValueUseFastMathFlags(made) != 0)
    LLVMSetFastMathFlags(made, flags);
  return made;
}

/// Narrow scalars gain nothing.
unsigned bits_for(const operand& like, kind type, interval range) {
  return lanes_of(like.value) == 1 || type == kind::boolean ? bits_of(type) : range.bits();
}

}  // namespace

unsigned lanes_of(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

LLVMTypeRef instructions::integer(unsigned bits) const {
  return LLVMIntTypeInContext(context_, bits);
}

LLVMTypeRef instructions::pointer() const { return LLVMPointerTypeInContext(context_, 0); }

LLVMTypeRef instructions::type_of(kind type, unsigned lanes) const {
  return in_lanes(type == kind::f32   ? LLVMFloatTypeInContext(context_)
                  : type == kind::f64 ? LLVMDoubleTypeInContext(context_)
                                      : integer(bits_of(type)),
                  lanes);
}

LLVMValueRef instructions::number(std::uint64_t value, unsigned bits) const {
  return LLVMConstInt(integer(bits), value, 0);
}

LLVMValueRef instructions::from_word(LLVMValueRef word, kind type) const {
  LLVMValueRef bits = LLVMBuildIntCast2(builder_, word, integer(bits_of(type)), 0, "");
  return LLVMBuildCast(builder_, LLVMBitCast, bits, type_of(type), "");
}

LLVMValueRef instructions::to_word(const operand& given) const {
  LLVMValueRef bits =
      LLVMBuildCast(builder_, LLVMBitCast, widened(given), integer(bits_of(given.type)), "");
  return LLVMBuildIntCast2(builder_, bits, integer(64), 0, "");
}

LLVMValueRef instructions::splat(LLVMValueRef scalar, unsigned lanes) const {
  if (lanes_of(scalar) == lanes) return scalar;
  LLVMValueRef poison = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes));
  LLVMValueRef one = LLVMBuildInsertElement(builder_, poison, scalar, number(0), "");
  return LLVMBuildShuffleVector(builder_, one, poison, LLVMConstNull(type_of(kind::i32, lanes)),
                                "");
}

LLVMValueRef instructions::count_from(LLVMValueRef first, unsigned lanes) const {
  std::vector<LLVMValueRef> steps;
  for (unsigned lane = 0; lane < lanes; ++lane) steps.push_back(number(lane));
  return LLVMBuildBinOp(builder_, LLVMAdd, splat(first, lanes),
                        LLVMConstVector(steps.data(), lanes), "");
}

LLVMValueRef instructions::resized(const operand& given, unsigned bits) const {
  if (is_floating(given.type)) return given.value;
  return LLVMBuildIntCast2(builder_, given.value, in_lanes(integer(bits), lanes_of(given.value)),
                           given.range.is_signed() ? 1 : 0, "");
}

LLVMValueRef instructions::widened(const operand& given) const {
  return resized(given, bits_of(given.type));
}

LLVMValueRef instructions::apply(op code, const operand& result, const operand& a,
                                 const operand& b) const {
  return is_floating(a.type) ? on_reals(code, a, b) : on_integers(code, result, a, b);
}

LLVMValueRef instructions::on_integers(op code, const operand& result, const operand& a,
                                       const operand& b) const {
  const auto binary = [&](LLVMOpcode opcode, interval holding) {
    unsigned bits = bits_for(a, a.type, holding);
    // x86 neither multiplies nor shifts bytes.
    if (bits == 8 && (code == op::multiply || code >= op::shift_left)) bits = 16;
    return LLVMBuildBinOp(builder_, opcode, resized(a, bits), resized(b, bits), "");
  };
  const interval both = a.range | b.range;
  const auto compare = [&](LLVMIntPredicate is_signed, LLVMIntPredicate is_unsigned) {
    const unsigned bits = bits_for(a, a.type, both);
    return LLVMBuildICmp(builder_, both.is_signed() ? is_signed : is_unsigned, resized(a, bits),
                         resized(b, bits), "");
  };
  // A narrower quotient could overflow, and a shift needs more bits than its count.
  const interval dividing = both | result.range | interval{0, -a.range.low};
  const interval shifting{0, (wide{2} << std::clamp<wide>(b.range.high, 0, 63)) - 1};
  const auto at_most_whole = [&](interval wanted) {
    return wanted.bits() < bits_of(a.type) ? wanted : interval{0, (wide{1} << bits_of(a.type)) - 1};
  };
  switch (code) {
    // The low bits of these depend only on the low bits of the operands.
    case op::add: return binary(LLVMAdd, result.range);
    case op::subtract: return binary(LLVMSub, result.range);
    case op::multiply: return binary(LLVMMul, result.range);
    // A mask is not worth narrowing for, since its result is usually widened again.
    case op::bit_and: return binary(LLVMAnd, at_most_whole(both));
    case op::bit_or: return binary(LLVMOr, result.range);
    case op::bit_xor: return binary(LLVMXor, result.range);
    case op::negate:
      return on_integers(op::subtract, result, {LLVMConstNull(LLVMTypeOf(a.value)), a.type, {}}, a);
    case op::shift_left: return binary(LLVMShl, at_most_whole(result.range | shifting));
    case op::shift_right:
      return binary(a.range.is_signed() ? LLVMAShr : LLVMLShr, at_most_whole(a.range | shifting));
    case op::divide: return binary(both.is_signed() ? LLVMSDiv : LLVMUDiv, at_most_whole(dividing));
    case op::remainder:
      return binary(both.is_signed() ? LLVMSRem : LLVMURem, at_most_whole(dividing));
    case op::less: return compare(LLVMIntSLT, LLVMIntULT);
    case op::less_equal: return compare(LLVMIntSLE, LLVMIntULE);
    case op::equal: return compare(LLVMIntEQ, LLVMIntEQ);
    default: return compare(LLVMIntNE, LLVMIntNE);
  }
}

LLVMValueRef instructions::on_reals(op code, const operand& a, const operand& b) const {
  const auto binary = [&](LLVMOpcode opcode) {
    return LLVMBuildBinOp(builder_, opcode, a.value, b.value, "");
  };
  const auto compare = [&](LLVMRealPredicate predicate) {
    return LLVMBuildFCmp(builder_, predicate, a.value, b.value, "");
  };
  const auto unary = [&](std::string_view name) {
    return intrinsic(name, {LLVMTypeOf(a.value)}, {a.value});
  };
  switch (code) {
    case op::add: return binary(LLVMFAdd);
    case op::subtract: return binary(LLVMFSub);
    case op::multiply: return binary(LLVMFMul);
    case op::divide: return binary(LLVMFDiv);
    case op::negate: return LLVMBuildFNeg(builder_, a.value, "");
    case op::less: return compare(LLVMRealOLT);
    case op::less_equal: return compare(LLVMRealOLE);
    case op::equal: return compare(LLVMRealOEQ);
    case op::not_equal: return compare(LLVMRealUNE);
    case op::fabs: return unary("llvm.fabs");
    case op::sqrt: return unary("llvm.sqrt");
    case op::floor: return unary("llvm.floor");
    case op::ceil: return unary("llvm.ceil");
    case op::round: return unary("llvm.round");
    case op::rint: return unary("llvm.rint");
    default: return by_library(code, a, b);
  }
}

// By address, so that results are those of the program's own descriptions.
LLVMValueRef instructions::by_library(op code, const operand& a, const operand& b) const {
  const unsigned lanes = lanes_of(a.value);
  const unsigned bytes = bits_of(a.type) / 8;
  const auto& addresses = program().operations.at(static_cast<std::size_t>(code));
  const bool is_wide = lanes * bytes > 16 && addresses[2] != 0;
  const unsigned step = is_wide ? graph::maths_lanes : 16 / bytes;
  LLVMTypeRef whole = type_of(a.type, std::max(lanes, step));

  // In the entry block, or the stack would grow with each turn.
  const auto at_entry = owned(LLVMCreateBuilderInContext(context_), LLVMDisposeBuilder);
  LLVMBasicBlockRef entry =
      LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder_)));
  LLVMPositionBuilder(at_entry.get(), entry, LLVMGetFirstInstruction(entry));
  const auto spilled = [&](LLVMValueRef value) {
    LLVMValueRef room = LLVMBuildAlloca(at_entry.get(), whole, "");
    if (lanes > 1 && lanes < step) {
      std::vector<LLVMValueRef> repeated;
      for (unsigned lane = 0; lane < step; ++lane) repeated.push_back(number(lane % lanes));
      value = LLVMBuildShuffleVector(builder_, value, value, LLVMConstVector(repeated.data(), step),
                                     "");
    }
    LLVMBuildStore(builder_, lanes == 1 ? splat(value, step) : value, room);
    return room;
  };
  LLVMValueRef left = spilled(a.value);
  LLVMValueRef right = is_unary(code) ? left : spilled(b.value);

  const std::uint64_t address = addresses.at((is_wide ? 2U : 0U) + (a.type == kind::f32 ? 0U : 1U));
  LLVMValueRef callee = LLVMBuildCast(builder_, LLVMIntToPtr, number(address), pointer(), "");
  std::array types{pointer(), pointer()};
  LLVMTypeRef signature = LLVMFunctionType(LLVMVoidTypeInContext(context_), types.data(), 2, 0);
  for (unsigned first = 0; first < lanes; first += step) {
    LLVMValueRef index = number(first);
    std::array arguments{LLVMBuildGEP2(builder_, type_of(a.type), left, &index, 1, ""),
                         LLVMBuildGEP2(builder_, type_of(a.type), right, &index, 1, "")};
    LLVMBuildCall2(builder_, signature, callee, arguments.data(), 2, "");
  }
  return LLVMBuildLoad2(builder_, LLVMTypeOf(a.value), left, "");
}

LLVMValueRef instructions::convert(const operand& result, const operand& from) const {
  if (!is_floating(result.type) && !is_floating(from.type))
    return resized(from, bits_for(from, result.type, result.range));
  const auto cast = [&](LLVMOpcode opcode, LLVMValueRef value) {
    return LLVMBuildCast(builder_, opcode, value, type_of(result.type, lanes_of(value)), "");
  };
  if (!is_floating(result.type))
    return cast(result.range.is_signed() ? LLVMFPToSI : LLVMFPToUI, from.value);
  if (is_floating(from.type))
    return cast(result.type == kind::f64 ? LLVMFPExt : LLVMFPTrunc, from.value);
  // Every CPU converts signed 32-bit integers.
  if ((from.range | interval{-1, -1}).bits() <= 32) return cast(LLVMSIToFP, resized(from, 32));
  return cast(from.range.is_signed() ? LLVMSIToFP : LLVMUIToFP, from.value);
}

LLVMValueRef instructions::nearest_integer(kind type, LLVMValueRef real) const {
  const unsigned lanes = lanes_of(real);
  LLVMValueRef whole =
      intrinsic("llvm.lrint", {type_of(kind::i32, lanes), LLVMTypeOf(real)}, {real});
  return LLVMBuildCast(builder_, LLVMTrunc, whole, type_of(type, lanes), "");
}

LLVMValueRef instructions::choose(const operand& result, const operand& condition, const operand& a,
                                  const operand& b) const {
  // As wide as a comparison of the two, so that LLVM sees a minimum or a maximum.
  const unsigned bits = bits_for(a, result.type, a.range | b.range);
  if (condition.range.low == condition.range.high) return (condition.range.low != 0 ? a : b).value;
  return LLVMBuildSelect(builder_, condition.value, resized(a, bits), resized(b, bits), "");
}

LLVMValueRef instructions::add_lanes(LLVMValueRef start, LLVMValueRef lanes, kind type) const {
  if (is_floating(type)) {
    return with_flags(intrinsic("llvm.vector.reduce.fadd", {LLVMTypeOf(lanes)}, {start, lanes}),
                      LLVMFastMathAllowReassoc);
  }
  return LLVMBuildBinOp(builder_, LLVMAdd, start,
                        intrinsic("llvm.vector.reduce.add", {LLVMTypeOf(lanes)}, {lanes}), "");
}

LLVMValueRef instructions::intrinsic(std::string_view name, std::vector<LLVMTypeRef> overloads,
                                     std::vector<LLVMValueRef> arguments) const {
  LLVMValueRef declared = LLVMGetIntrinsicDeclaration(
      module_, LLVMLookupIntrinsicID(name.data(), name.size()), overloads.data(), overloads.size());
  return LLVMBuildCall2(builder_, LLVMGlobalGetValueType(declared), declared, arguments.data(),
                        static_cast<unsigned>(arguments.size()), "");
}

}  // namespace ec::detail::specialize
