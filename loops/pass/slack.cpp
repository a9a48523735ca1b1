#include "loops/pass/slack.hpp"

#include <queue>

#include "loops/pass/effects.hpp"

namespace ec::detail::loops {

Instruction* earliest_point(const SCEV* value, const Loop& loop, analyses& known) {
  SmallVector<Instruction*> inputs;
  SCEVExprContains(value, [&](const SCEV* part) {
    if (const auto* unknown = dyn_cast<SCEVUnknown>(part)) {
      if (auto* defined = dyn_cast<Instruction>(unknown->getValue())) inputs.push_back(defined);
    }
    if (const auto* sequence = dyn_cast<SCEVAddRecExpr>(part))
      inputs.push_back(&sequence->getLoop()->getHeader()->front());
    return false;
  });

  Instruction* earliest = loop.getLoopPreheader()->getTerminator();
  for (const DomTreeNode* node = known.dominators[earliest->getParent()]; node != nullptr;
       node = node->getIDom()) {
    BasicBlock* block = node->getBlock();
    auto point = block->getFirstInsertionPt();
    // Splitting the entry block among its allocas would make those dynamic.
    for (auto each = point; each != block->end(); ++each) {
      if (is_contained(inputs, &*each) || (block->isEntryBlock() && isa<AllocaInst>(*each)))
        point = std::next(each);
    }
    // Not within an earlier loop, where it would be taken again and again.
    const Loop* around = known.loops.getLoopFor(block);
    if (point != block->end() && (around == nullptr || around->contains(&loop))) earliest = &*point;
    if (any_of(inputs, [&](const Instruction* each) { return each->getParent() == block; })) break;
  }
  return earliest;
}

slack slack_between(const Instruction& point, const Loop& loop) {
  const auto length_from = [](const Instruction& first) {
    return static_cast<unsigned>(std::count_if(
        first.getIterator(), first.getParent()->getTerminator()->getIterator(),
        [](const Instruction& each) { return !isa<PHINode>(each) && !is_annotation(each); }));
  };
  using step = std::pair<slack, const BasicBlock*>;
  std::priority_queue<step, std::vector<step>, std::greater<>> open;
  SmallPtrSet<const BasicBlock*, 32> seen;
  for (open.push({{length_from(point), 0}, point.getParent()});;) {
    const auto [so_far, block] = open.top();
    open.pop();
    if (block == loop.getLoopPreheader()) return so_far;
    if (!seen.insert(block).second) continue;
    for (const BasicBlock* next : successors(block))
      open.push({{so_far.instructions + 1 + length_from(next->front()), so_far.blocks + 1}, next});
  }
}

}  // namespace ec::detail::loops
