#include "loops/pass/lane_choice.hpp"

#include "loops/pass/effects.hpp"
#include "loops/pass/nest.hpp"

namespace ec::detail::loops {
namespace {

/// Each is copied several times.
constexpr std::size_t most_varying = 400;

bool fits_a_lane(const Type* type) {
  return type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() ||
         (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
}

/// These take vectors wherever they take their result's type, and give the same bits.
bool has_vector_form(const IntrinsicInst& call) {
  using namespace Intrinsic;
  return is_contained(
      {sqrt, fabs, fma, fmuladd, copysign, floor, ceil, trunc, rint, nearbyint, Intrinsic::abs,
       smin, smax, umin, umax, uadd_sat, usub_sat, sadd_sat, ssub_sat},
      call.getIntrinsicID());
}

/// All iterations take the same way through the body, and what differs has a vector form.
bool can_run_in_step(const Loop& loop, const SmallPtrSetImpl<Instruction*>& varying) {
  return varying.size() <= most_varying && all_of(varying, [&](const Instruction* each) {
           if (each == loop.getLoopLatch()->getTerminator() || is_annotation(*each)) return true;
           if (!loop.contains(each)) return false;
           if (const auto* store = dyn_cast<StoreInst>(each))
             return fits_a_lane(store->getValueOperand()->getType());
           const auto* call = dyn_cast<IntrinsicInst>(each);
           const bool is_known =
               call != nullptr
                   ? has_vector_form(*call)
                   : isa<PHINode, LoadInst, GetElementPtrInst, BinaryOperator, UnaryOperator,
                         CastInst, CmpInst, SelectInst, FreezeInst>(each);
           return is_known && fits_a_lane(each->getType()) &&
                  all_of(each->operand_values(),
                         [](const Value* one) { return fits_a_lane(one->getType()); });
         });
}

/// Whether its address is a function of the counters, and moves by its own size with this one.
bool is_contiguous(const access& one, std::uint32_t variable, const nest_analysis& nest) {
  const auto is_counted = [&](const term& each) { return nest.is_counter(each.variable); };
  const auto is_step = [&](const term& each) {
    return each.variable == variable && each.factor.slot < 0 && each.factor.constant == one.bytes;
  };
  return all_of(one.address.terms, is_counted) && any_of(one.address.terms, is_step);
}

enum class row_kind : std::uint8_t { independent, reduced, serial };

row_kind kind_of(const Loop& row, const nest_analysis& nest, analyses& known) {
  const auto carried = carried_by(row, row, known.evolution);
  if (std::holds_alternative<obstacle>(carried)) return row_kind::serial;
  const auto is_in_row = [&](std::uint32_t which) {
    return any_of(zip(nest.touched.accesses, nest.made_by), [&](const auto& each) {
      const auto& [one, instruction] = each;
      return row.contains(instruction) && is_alike(one, nest.touched.accesses[which]);
    });
  };
  access_pattern own = nest.touched;
  std::erase_if(own.pairs, [&](const access_pair& each) {
    return !is_in_row(each.write) || !is_in_row(each.other);
  });
  if (const auto variable = nest.variables.find(&row);
      variable != nest.variables.end() && likely_conflict(nest, own, variable->second) != nullptr)
    return row_kind::serial;
  return std::get<carried_values>(carried).reductions.empty() ? row_kind::independent
                                                              : row_kind::reduced;
}

}  // namespace

SmallPtrSet<Instruction*, 32> varying_in(BasicBlock& header) {
  SmallPtrSet<Instruction*, 32> varying;
  SmallVector<Instruction*> open(make_pointer_range(header.phis()));
  while (!open.empty()) {
    Instruction* next = open.pop_back_val();
    if (!varying.insert(next).second) continue;
    for (User* user : next->users()) open.push_back(cast<Instruction>(user));
  }
  return varying;
}

std::optional<lane_choice> choose_lanes(const nest_analysis& nest, analyses& known) {
  if (!nest.outputs.empty() || nest.row == nest.root) return std::nullopt;
  // The costliest innermost loop, and those beside it.
  const std::vector<Loop*>& rows = nest.row->getParentLoop()->getSubLoops();
  row_kind kind = row_kind::independent;
  for (const Loop* each : rows) {
    if (each->isInnermost()) kind = std::max(kind, kind_of(*each, nest, known));
  }
  if (kind == row_kind::independent) return std::nullopt;
  // Only that repays scattered lanes. A reduction along its rows is vectorised as it is, and a
  // chain of integers has little latency to hide.
  const auto is_slow = [](const Instruction& each) {
    return each.isIntDivRem() || (isa<FPMathOperator>(each) && !isa<PHINode, SelectInst>(each));
  };
  const bool waits_long =
      kind == row_kind::serial &&
      any_of(nest.row->blocks(), [&](const BasicBlock* block) { return any_of(*block, is_slow); });
  std::optional<lane_choice> best;
  std::size_t fewest_scattered = SIZE_MAX;
  for (std::uint32_t level = 0; level < nest.divisible.size(); ++level) {
    const auto& [loop, carried] = nest.divisible[level];
    if (loop == nest.row || !loop->contains(nest.row) || !carried.reductions.empty() ||
        !carried.reloads.empty())
      continue;
    const auto varying = varying_in(*loop->getHeader());
    if (!can_run_in_step(*loop, varying)) continue;

    lane_choice made{level, {}, {}};
    for (const auto& [one, instruction] : zip(nest.touched.accesses, nest.made_by)) {
      if (isa<LoadInst, StoreInst>(instruction) &&
          is_contiguous(one, nest.touched.divisible[level], nest) &&
          instruction->getDataLayout().getTypeAllocSizeInBits(instruction->getAccessType()) ==
              instruction->getDataLayout().getTypeSizeInBits(instruction->getAccessType()))
        made.contiguous.insert(instruction);
    }
    std::size_t scattered = 0;
    std::uint32_t lanes = 8;
    for (Instruction* each : varying) {
      if (!isa<LoadInst, StoreInst>(each)) continue;
      if (each->getDataLayout().getTypeStoreSize(getLoadStoreType(each)) > 4) lanes = 4;
      const bool is_in_row = any_of(rows, [&](const Loop* row) { return row->contains(each); });
      if (is_in_row && !made.contiguous.contains(each)) ++scattered;
    }
    if (scattered >= fewest_scattered || (scattered != 0 && !waits_long)) continue;
    // Four vectors cover an addition's latency. But each scattered lane takes a register.
    const std::uint32_t widest = scattered == 0 ? 4 * lanes : 8;
    made.widths = {widest, widest != lanes ? lanes : 0};
    best = std::move(made);
    fewest_scattered = scattered;
  }
  return best;
}

}  // namespace ec::detail::loops
