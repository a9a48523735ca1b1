// The reads and writes of a nest, and which of them might overlap.
#include "loops/pass/forms.hpp"
#include "loops/pass/names.hpp"
#include "loops/pass/nest.hpp"

namespace ec::detail::loops {
namespace {

constexpr std::size_t most_accesses = 256;

struct found_access {
  const Instruction* made_by;
  const Use* pointer;
  bool writes;
  /// The whole of its object, or of whatever may be.
  MemoryLocation object{};
  /// Its place in the access pattern, if its address has bounds.
  std::optional<std::uint32_t> index{};
};

SmallVector<found_access> accesses_in(const Loop& root) {
  SmallVector<found_access> all;
  for (const BasicBlock* block : root.blocks()) {
    for (const Instruction& each : *block) {
      if (isa<LoadInst>(each)) all.push_back({&each, &each.getOperandUse(0), false});
      if (isa<StoreInst>(each)) all.push_back({&each, &each.getOperandUse(1), true});
      if (isa<MemTransferInst>(each)) all.push_back({&each, &each.getOperandUse(1), false});
      if (isa<MemIntrinsic>(each)) all.push_back({&each, &each.getOperandUse(0), true});
    }
  }
  return all;
}

/// Whether it runs in every iteration of every loop around it, given the nest's `conditions`.
bool always_runs(const BasicBlock* block, nest_analysis& nest, analyses& known) {
  for (;;) {
    const Loop* loop = known.loops.getLoopFor(block);
    if (known.dominators.dominates(block, loop->getLoopLatch())) {
      if (loop == nest.root) return true;
      block = loop->getLoopPreheader();
      continue;
    }
    // Such as the test that a rotated loop is entered at all.
    const BasicBlock* before = block->getUniquePredecessor();
    const auto* branch =
        before != nullptr ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
    if (branch == nullptr) return false;
    if (branch->isConditional()) {
      if (!nest.root->isLoopInvariant(branch->getCondition())) return false;
      nest.conditions.emplace_back(branch->getCondition(), branch->getSuccessor(0) == block);
    }
    block = before;
  }
}

/// The scopes of `restrict` that hold for the whole nest, being declared before it and not in it.
MDNode* lasting_scopes(const Loop& root) {
  const Function& function = *root.getHeader()->getParent();
  SmallVector<Metadata*> outside;
  SmallVector<Metadata*> inside;
  for (const Instruction& each : instructions(function)) {
    if (const auto* declared = dyn_cast<NoAliasScopeDeclInst>(&each))
      (root.contains(declared) ? inside : outside)
          .push_back(declared->getScopeList()->getOperand(0));
  }
  erase_if(outside, [&](Metadata* scope) { return is_contained(inside, scope); });
  return MDNode::get(function.getContext(), outside);
}

std::optional<access> described(const found_access& one, const SCEV* address, form_builder& forms,
                                analyses& known) {
  const Loop* where = known.loops.getLoopFor(one.made_by->getParent());
  if (address->getType()->getPointerAddressSpace() != 0) return std::nullopt;
  std::optional<form> found = forms.form_of(address, where);
  if (!found) return std::nullopt;
  if (const auto* block = dyn_cast<MemIntrinsic>(one.made_by)) {
    if (!forms.extend(*found, known.evolution.getSCEV(block->getLength()), where))
      return std::nullopt;
    return access{*found, 1, one.writes, 0};
  }
  const TypeSize bytes =
      one.made_by->getDataLayout().getTypeStoreSize(one.made_by->getAccessType());
  if (bytes.isScalable()) return std::nullopt;
  return access{*found, static_cast<std::uint32_t>(bytes.getFixedValue()), one.writes, 0};
}

void add_pair(access_pattern& touched, access_pair added) {
  const auto are_alike = [&](std::uint32_t a, std::uint32_t b) {
    return is_alike(touched.accesses[a], touched.accesses[b]);
  };
  const auto is_same = [&](const access_pair& each) {
    return are_alike(each.write, added.write) && are_alike(each.other, added.other);
  };
  if (none_of(touched.pairs, is_same)) touched.pairs.push_back(added);
}

}  // namespace

std::optional<obstacle> find_accesses(nest_analysis& nest, form_builder& forms, analyses& known) {
  SmallVector<found_access> all = accesses_in(*nest.root);
  if (all.size() > most_accesses) return obstacle{"it has more than 256 accesses to memory"};
  SmallVector<const SCEV*> bases;
  SmallVector<MemoryLocation> objects;
  MDNode* const lasting = lasting_scopes(*nest.root);
  for (found_access& each : all) {
    const SCEV* address = known.evolution.getSCEVAtScope(
        each.pointer->get(), known.loops.getLoopFor(each.made_by->getParent()));
    const SCEV* base = known.evolution.getPointerBase(address);
    // What is known of a pointer that changes holds only within one iteration.
    const auto* pointer = dyn_cast<SCEVUnknown>(base);
    if (pointer != nullptr && nest.root->isLoopInvariant(pointer->getValue()))
      each.object = MemoryLocation::getBeforeOrAfter(pointer->getValue());
    const AAMDNodes tags = each.made_by->getAAMetadata();
    each.object.AATags.TBAA = tags.TBAA;
    each.object.AATags.Scope = tags.Scope;
    each.object.AATags.NoAlias = MDNode::intersect(tags.NoAlias, lasting);

    std::optional<access> bounded = described(each, address, forms, known);
    nest.is_exact = nest.is_exact && bounded && always_runs(each.made_by->getParent(), nest, known);
    if (!bounded) continue;
    bounded->group = static_cast<std::uint32_t>(find(bases, base) - bases.begin());
    if (bounded->group == bases.size()) {
      bases.push_back(base);
      objects.push_back(each.object.getWithoutAATags());
    }
    nest.groups[each.pointer] = bounded->group;
    each.index = nest.made_by.size();
    nest.made_by.push_back(each.made_by);
    forms.made.accesses.push_back(std::move(*bounded));
  }

  BatchAAResults aliases(known.aliases);
  const auto are_apart = [&](const MemoryLocation& a, const MemoryLocation& b) {
    return a.Ptr != nullptr && b.Ptr != nullptr && a.Ptr != b.Ptr &&
           aliases.alias(a, b) == AliasResult::NoAlias;
  };
  for (const found_access& write : all) {
    for (const found_access& other : all) {
      if (!write.writes || (other.writes && &other > &write) ||
          are_apart(write.object, other.object))
        continue;
      if (!write.index)
        return obstacle{"the write" + at_line(*write.made_by, nest.root) +
                        " is to an address that is not affine"};
      if (!other.index) {
        return obstacle{
            "the read" + at_line(*other.made_by, nest.root) +
            " is from an address that is not affine, and may be of what the loop writes"};
      }
      add_pair(forms.made, {*write.index, *other.index});
      if (!other.writes) nest.may_be_written.insert(other.made_by);
    }
  }
  for (const MemoryLocation& object : objects) {
    auto& others = nest.apart.emplace_back();
    for (std::uint32_t other = 0; other < objects.size(); ++other) {
      if (are_apart(object, objects[other])) others.push_back(other);
    }
  }
  return std::nullopt;
}

}  // namespace ec::detail::loops
