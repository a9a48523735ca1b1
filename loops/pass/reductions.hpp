// Sums, products, minima and their like, which ranges of a loop can compute apart.
#pragma once

#include <variant>

#include "loops/pass/ir.hpp"

namespace ec::detail::loops {

/// How a value is taken into a result. By a predicate, it replaces the result if that holds of the
/// two.
using operation = std::variant<Instruction::BinaryOps, Intrinsic::ID, CmpInst::Predicate>;

struct reduction {
  PHINode* phi;
  /// It also combines two partial results, the earlier first.
  operation taken_by;
  /// All that hold the result so far.
  SmallVector<Instruction*> chain;

  /// Whether it rounds, and neither its flags nor `omp simd` allow another order.
  [[nodiscard]] bool needs_its_order(const Loop& loop) const;
  /// What a range that is not the first starts from.
  [[nodiscard]] Value* neutral(Value* start) const;
  Value* combine(IRBuilderBase& builder, Value* earlier, Value* later) const;
};

/// Everything in the loop that the phi flows into must either pass it on, or add to it in one way.
std::optional<reduction> as_reduction(PHINode& phi, const Loop& loop);

}  // namespace ec::detail::loops
