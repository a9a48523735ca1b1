// LLVM's instructions for single operations of a graph, on scalars and on vectors alike.
#pragma once

#include <initializer_list>
#include <string_view>

#include "specialize/helper/llvm.hpp"
#include "specialize/helper/ranges.hpp"

namespace ec::detail::specialize {

/// An integer may be held in fewer bits than its type has: its range says how to extend it.
struct operand {
  LLVMValueRef value = nullptr;
  graph::kind type{};
  interval range;
};

class instructions {
 public:
  instructions(LLVMContextRef context, LLVMModuleRef module, LLVMBuilderRef builder)
      : context_(context), module_(module), builder_(builder) {}

  [[nodiscard]] LLVMTypeRef integer(unsigned bits) const;
  [[nodiscard]] LLVMTypeRef pointer() const;
  /// With 1 lane, a scalar.
  [[nodiscard]] LLVMTypeRef type_of(graph::kind type, unsigned lanes = 1) const;
  [[nodiscard]] LLVMValueRef number(std::uint64_t value, unsigned bits = 64) const;

  /// Between a number and a word that has its bytes.
  [[nodiscard]] LLVMValueRef from_word(LLVMValueRef word, graph::kind type) const;
  [[nodiscard]] LLVMValueRef to_word(const operand& given) const;

  [[nodiscard]] LLVMValueRef splat(LLVMValueRef scalar, unsigned lanes) const;
  /// `first`, `first + 1`, ...
  [[nodiscard]] LLVMValueRef count_from(LLVMValueRef first, unsigned lanes) const;
  /// With all the bits of its type.
  [[nodiscard]] LLVMValueRef widened(const operand& given) const;

  /// `result` lacks only its value. The operands have equally many lanes.
  [[nodiscard]] LLVMValueRef apply(graph::op code, const operand& result, const operand& a,
                                   const operand& b) const;
  [[nodiscard]] LLVMValueRef convert(const operand& result, const operand& from) const;
  /// Of 32 bits or fewer.
  [[nodiscard]] LLVMValueRef nearest_integer(graph::kind type, LLVMValueRef real) const;
  [[nodiscard]] LLVMValueRef choose(const operand& result, const operand& condition,
                                    const operand& a, const operand& b) const;
  /// `start` plus all the lanes.
  [[nodiscard]] LLVMValueRef add_lanes(LLVMValueRef start, LLVMValueRef lanes,
                                       graph::kind type) const;

  /// `overloads` are the types that the intrinsic's name stands for.
  LLVMValueRef intrinsic(std::string_view name, std::vector<LLVMTypeRef> overloads,
                         std::vector<LLVMValueRef> arguments) const;

 private:
  [[nodiscard]] LLVMValueRef resized(const operand& given, unsigned bits) const;
  [[nodiscard]] LLVMValueRef on_integers(graph::op code, const operand& result, const operand& a,
                                         const operand& b) const;
  [[nodiscard]] LLVMValueRef on_reals(graph::op code, const operand& a, const operand& b) const;
  [[nodiscard]] LLVMValueRef by_library(graph::op code, const operand& a, const operand& b) const;

  LLVMContextRef context_;
  LLVMModuleRef module_;
  LLVMBuilderRef builder_;
};

unsigned lanes_of(LLVMValueRef value);

}  // namespace ec::detail::specialize
