#include "loops/pass/nest.hpp"

#include "loops/pass/effects.hpp"
#include "loops/pass/forms.hpp"
#include "loops/pass/names.hpp"

namespace ec::detail::loops {
namespace {

constexpr std::size_t most_loops = 32;
/// Fewer iterations than this are better unrolled or vectorised as a whole.
constexpr unsigned least_inner_count = 64;

/// A guess, for a loop whose trip count depends on the data.
constexpr std::uint32_t ragged_length = 8;

/// Why a loop cannot be made to stop after any number of iterations, or empty.
std::string against_counting(const Loop& loop, const Loop& root, ScalarEvolution& evolution) {
  if (loop.getExitingBlock() == nullptr)
    return loop.hasNoExitBlocks() ? "it never ends" : "it has an early exit";
  const SCEV* taken = evolution.getBackedgeTakenCount(&loop);
  if (!is_known_before(root, taken, evolution) || taken->getType()->getIntegerBitWidth() > 64)
    return "its trip count is not known when it is entered";
  if (loop.getExitingBlock() != loop.getLoopLatch() ||
      !isa<BranchInst>(loop.getLoopLatch()->getTerminator()))
    return "it has an early exit";
  return "";
}

SmallVector<Instruction*> used_after(const Loop& loop) {
  SmallSetVector<Instruction*, 4> used;
  for (const PHINode& phi : loop.getExitBlock()->phis()) {
    auto* value = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
    if (value != nullptr && loop.contains(value)) used.insert(value);
  }
  return {used.begin(), used.end()};
}

/// An inner loop is divided by running the whole nest for each part of it. So nothing else may
/// write, or see what it computes.
bool can_run_in_strips(const Loop& inner, const nest_analysis& nest, analyses& known) {
  const auto writes_outside = [&](const BasicBlock* block) {
    return !inner.contains(block) && any_of(*block, [](const Instruction& each) {
      return isa<StoreInst, MemIntrinsic>(each);
    });
  };
  const unsigned most = known.evolution.getSmallConstantMaxTripCount(&inner);
  return nest.outputs.empty() && (most == 0 || most >= least_inner_count) &&
         against_counting(inner, *nest.root, known.evolution).empty() &&
         used_after(inner).empty() && none_of(nest.root->blocks(), writes_outside);
}

std::string conflict_text(const access_pair& pair, const nest_analysis& nest) {
  const std::string write = "the write" + at_line(*nest.made_by[pair.write], nest.root);
  if (pair.write == pair.other)
    return "a dependence: " + write + " is to one place in several iterations";
  return "a dependence: " + write + " meets the " +
         (nest.touched.accesses[pair.other].writes ? "write" : "read") +
         at_line(*nest.made_by[pair.other], nest.root) + " of another iteration";
}

/// A range that is not the first makes the load again, earlier than the program did.
bool can_reload(const carried_values& carried, const nest_analysis& nest) {
  return all_of(carried.reloads, [&](const reload& each) {
    return nest.groups.contains(&each.load->getOperandUse(0)) &&
           !nest.may_be_written.contains(each.load);
  });
}

std::uint32_t cost_of(const Loop& loop, const TargetTransformInfo& target) {
  std::int64_t sum = 0;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& each : *block) {
      if (isa<PHINode, GetElementPtrInst>(each) || each.isTerminator() || is_annotation(each))
        continue;
      const InstructionCost cost =
          target.getInstructionCost(&each, TargetTransformInfo::TCK_RecipThroughput);
      sum += cost.isValid() ? *std::optional(cost.getValue()) : 1;
    }
  }
  return static_cast<std::uint32_t>(std::clamp<std::int64_t>(sum, 1, 1 << 12));
}

/// How often the innermost bodies run, and the greatest of their costs.
void estimate(nest_analysis& nest, const form_builder& forms, analyses& known) {
  SmallVector<const SCEV*> frequencies;
  for (const Loop* leaf : nest.root->getLoopsInPreorder()) {
    if (!leaf->isInnermost()) continue;
    SmallVector<const SCEV*> counts;
    bool is_ragged = false;
    for (const Loop* each = leaf; each != nest.root->getParentLoop();
         each = each->getParentLoop()) {
      const SCEV* count = forms.typical_count(*each);
      if (count != nullptr) counts.push_back(count);
      is_ragged |= count == nullptr;
    }
    frequencies.push_back(known.evolution.getMulExpr(counts));
    const std::uint32_t cost = cost_of(*leaf, known.target) * (is_ragged ? ragged_length : 1);
    if (cost < nest.cost) continue;
    nest.cost = cost;
    nest.row = known.loops.getLoopFor(leaf->getHeader());
    nest.row_length = forms.typical_count(*leaf);
  }
  nest.frequency = known.evolution.getAddExpr(frequencies);
}

}  // namespace

std::variant<nest_analysis, obstacle> analyse(const Loop& root, analyses& known) {
  if (auto effect = side_effect_in(root, known.library)) return *effect;
  const auto loops = root.getLoopsInPreorder();
  if (loops.size() > most_loops) return obstacle{"it has more than 32 loops"};
  if (!all_of(loops, [](const Loop* each) { return each->isLoopSimplifyForm(); }))
    return obstacle{"it has a computed jump"};
  if (std::string why = against_counting(root, root, known.evolution); !why.empty())
    return obstacle{why};

  nest_analysis nest{.root = &root, .outputs = used_after(root)};
  form_builder forms(root, known);
  if (auto found = find_accesses(nest, forms, known)) return *found;
  for (const Loop* loop : loops) {
    if (const auto variable = forms.variable_of(*loop)) nest.variables[loop] = *variable;
  }
  nest.touched = forms.made;
  nest.slots = forms.slots;
  nest.is_exact &= forms.is_exact;

  for (const Loop* loop : loops) {
    if (nest.divisible.size() == most_divisible) break;
    if (loop != &root && !can_run_in_strips(*loop, nest, known)) continue;
    const auto carried = carried_by(*loop, root, known.evolution);
    const std::optional<std::uint32_t> variable = forms.variable_of(*loop);
    std::string why;
    if (const auto* found = std::get_if<obstacle>(&carried)) {
      why = found->why;
    } else if (!variable) {
      why = "it is too large to analyse";
    } else if (const access_pair* conflict = likely_conflict(nest, nest.touched, *variable)) {
      why = conflict_text(*conflict, nest);
    } else if (!can_reload(std::get<0>(carried), nest)) {
      why = "a value depends on the iteration before";
    } else {
      nest.divisible.push_back({loop, std::get<0>(carried)});
      nest.touched.divisible.push_back(*variable);
    }
    if (loop == &root) nest.against_root = why;
  }
  if (nest.divisible.empty()) return obstacle{nest.against_root};
  estimate(nest, forms, known);
  return nest;
}

}  // namespace ec::detail::loops
