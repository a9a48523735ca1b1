// A copy of a nest, as a function that runs any range of its divisible loops.
#pragma once

#include <llvm/ADT/MapVector.h>

#include "loops/pass/nest.hpp"
#include "loops/site.hpp"

namespace ec::detail::loops {

/// Where values lie in an array of words.
struct word_layout {
  void add(Value* value, const DataLayout& sizes);
  [[nodiscard]] Value* place(IRBuilderBase& builder, Value* array, Value* value) const;
  [[nodiscard]] Value* load(IRBuilderBase& builder, Value* array, Value* value) const;

  MapVector<Value*, std::uint32_t> offsets;
  std::uint32_t words = 0;
};

/// The copy of the loop that a `lane_choice` names.
struct lane_loop {
  BasicBlock* header = nullptr;
  BranchInst* latch = nullptr;
  /// All of the header's phis, with what each adds in an iteration.
  SmallVector<std::pair<PHINode*, Value*>> steps;
  SmallVector<const Instruction*> contiguous;
};

struct outlined {
  /// A `clone`, for the instruction set of the function that it came from.
  Function* body;
  /// As in a `site`. Null if there are no outputs.
  Function* merge = nullptr;
  word_layout inputs{};
  word_layout outputs{};
  /// As in a `nest_analysis`, for the copies.
  DenseMap<const Use*, std::uint32_t> groups{};
  lane_loop lanes{};
};

/// `expand` computes an expression before the nest.
outlined outline(const nest_analysis& nest, function_ref<Value*(const SCEV*)> expand);

}  // namespace ec::detail::loops
