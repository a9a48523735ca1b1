#include "loops/pass/outline.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

namespace ec::detail::loops {
namespace {

Function* function_like(Function& original, unsigned pointers, const Twine& suffix) {
  LLVMContext& context = original.getContext();
  const SmallVector<Type*> parameters(pointers, PointerType::getUnqual(context));
  Function* made = Function::Create(FunctionType::get(Type::getVoidTy(context), parameters, false),
                                    GlobalValue::InternalLinkage, original.getName() + suffix,
                                    original.getParent());
  made->setComdat(original.getComdat());
  for (const Attribute each : original.getAttributes().getFnAttrs()) {
    if (each.isStringAttribute() ||
        is_contained(
            {Attribute::UWTable, Attribute::MustProgress, Attribute::SanitizeAddress,
             Attribute::SanitizeThread, Attribute::SanitizeMemory, Attribute::NullPointerIsValid},
            each.getKindAsEnum()))
      made->addFnAttr(each);
  }
  made->setDoesNotThrow();
  for (unsigned i = 0; i < pointers; ++i) made->addParamAttr(i, Attribute::NoAlias);
  return made;
}

class outliner {
 public:
  outliner(const nest_analysis& nest, function_ref<Value*(const SCEV*)> expand)
      : nest_(nest),
        root_(*nest.root),
        original_(*root_.getHeader()->getParent()),
        expand_(expand),
        made_{function_like(original_, 3, ".nest")},
        entry_(BasicBlock::Create(original_.getContext(), "entry", made_.body)) {}

  outlined run() && {
    copy_blocks();
    for (std::size_t level = 0; level < nest_.divisible.size(); ++level) limit(level);
    describe_aliasing();
    if (!nest_.outputs.empty()) write_merge();
    stripDebugInfo(*made_.body);
    return std::move(made_);
  }

 private:
  /// An operand of the nest, as the copy sees it. Addresses are inputs even if they are constant,
  /// because a device has no other way to know them.
  Value* imported(Value* value) {
    const auto* defined = dyn_cast<Instruction>(value);
    const bool is_input = isa<Argument, GlobalVariable, ConstantExpr>(value) ||
                          (defined != nullptr && !root_.contains(defined));
    if (is_input && !copies_.count(value)) {
      made_.inputs.add(value, original_.getDataLayout());
      copies_[value] = made_.inputs.load(entry_, made_.body->getArg(0), value);
    }
    return copies_.count(value) != 0 ? &*copies_[value] : value;
  }

  template <class T>
  T* copy_of(T* value) {
    return cast<T>(copies_[value]);
  }

  void copy_blocks() {
    // First, because the copies branch to the original's blocks until they are remapped.
    copies_[root_.getLoopPreheader()] = entry_.GetInsertBlock();
    SmallVector<BasicBlock*> blocks;
    for (BasicBlock* block : root_.blocks())
      copies_[block] = blocks.emplace_back(CloneBasicBlock(block, copies_, "", made_.body));
    IRBuilder<> exit(BasicBlock::Create(original_.getContext(), "exit", made_.body));
    copies_[root_.getExitBlock()] = exit.GetInsertBlock();
    entry_.SetInsertPoint(entry_.CreateBr(blocks.front()));
    for (BasicBlock* block : blocks) {
      for (Instruction& each : make_early_inc_range(*block)) {
        each.dropDbgRecords();
        if (isa<DbgInfoIntrinsic>(each)) {
          each.eraseFromParent();
          continue;
        }
        for (Use& operand : each.operands()) operand = imported(operand);
        if (auto* phi = dyn_cast<PHINode>(&each)) {
          for (unsigned i = 0; i < phi->getNumIncomingValues(); ++i)
            phi->setIncomingBlock(i, copy_of(phi->getIncomingBlock(i)));
        }
      }
    }
    for (Instruction* output : nest_.outputs) {
      made_.outputs.add(output, original_.getDataLayout());
      exit.CreateAlignedStore(copy_of(output),
                              made_.outputs.place(exit, made_.body->getArg(2), output), Align(8));
    }
    exit.CreateRetVoid();
  }

  Value* range_word(std::size_t index) {
    Type* word = entry_.getInt64Ty();
    return entry_.CreateLoad(word, entry_.CreateConstGEP1_64(word, made_.body->getArg(1), index));
  }

  /// Makes a loop start at its range's first iteration, and count up to the end.
  void limit(std::size_t level) {
    const auto& [loop, carried] = nest_.divisible[level];
    BasicBlock* before = copy_of(loop->getLoopPreheader());
    BasicBlock* header = copy_of(loop->getHeader());
    Value* begin = range_word(2 * level);
    Value* length = entry_.CreateSub(range_word((2 * level) + 1), begin);
    IRBuilder<> start(before->getTerminator());
    SmallVector<std::pair<PHINode*, Value*>> steps;
    for (const auto& [phi, step] : carried.inductions) {
      Value* stride = imported(expand_(step));
      steps.emplace_back(copy_of(phi), stride);
      Value* skipped = start.CreateMul(start.CreateZExtOrTrunc(begin, stride->getType()), stride);
      Value* first = copy_of(phi)->getIncomingValueForBlock(before);
      copy_of(phi)->setIncomingValueForBlock(before, first->getType()->isPointerTy()
                                                         ? start.CreatePtrAdd(first, skipped)
                                                         : start.CreateAdd(first, skipped));
    }
    for (const reduction& each : carried.reductions) {
      Value* first = copy_of(each.phi)->getIncomingValueForBlock(before);
      copy_of(each.phi)->setIncomingValueForBlock(
          before, start.CreateSelect(start.CreateIsNull(begin), first, each.neutral(first)));
      // A part's sum may overflow where the whole does not.
      for (Instruction* link : each.chain) {
        if (!isa<FPMathOperator>(link)) copy_of(link)->dropPoisonGeneratingAnnotations();
      }
    }
    for (const reload& each : carried.reloads)
      copy_of(each.phi)->setIncomingValueForBlock(before, reloaded(each, carried, begin));

    auto* branch = cast<BranchInst>(copy_of(loop->getLoopLatch())->getTerminator());
    IRBuilder<> latch(branch);
    PHINode* count = IRBuilder<>(header, header->begin()).CreatePHI(begin->getType(), 2);
    Value* next = latch.CreateNUWAdd(count, latch.getInt64(1));
    count->addIncoming(latch.getInt64(0), before);
    count->addIncoming(next, branch->getParent());
    Value* old_test = branch->getCondition();
    branch->setCondition(branch->getSuccessor(0) == header ? latch.CreateICmpNE(next, length)
                                                           : latch.CreateICmpEQ(next, length));
    // Only this one: what it used may be in the table of groups.
    if (auto* test = dyn_cast<ICmpInst>(old_test); test != nullptr && test->use_empty())
      test->eraseFromParent();

    if (!nest_.lanes || nest_.lanes->level != level) return;
    steps.emplace_back(count, latch.getInt64(1));
    made_.lanes = {header, branch, steps, {}};
    for (const Instruction* each : nest_.lanes->contiguous)
      made_.lanes.contiguous.push_back(cast<Instruction>(copies_[each]));
  }

  /// The phi's value in an iteration: its first, or else what its source was one before.
  Value* reloaded(const reload& one, const carried_values& all, Value* iteration) {
    Value* before =
        entry_.CreateBinaryIntrinsic(Intrinsic::usub_sat, iteration, entry_.getInt64(1));
    Value* value = nullptr;
    if (one.source != nullptr) {
      value = reloaded(
          *find_if(all.reloads, [&](const reload& each) { return each.phi == one.source; }), all,
          before);
    } else {
      Value* offset =
          entry_.CreateMul(before, entry_.getInt64(static_cast<std::uint64_t>(one.step)));
      LoadInst* load = entry_.CreateAlignedLoad(
          one.load->getType(), entry_.CreatePtrAdd(imported(expand_(one.first)), offset),
          one.load->getAlign());
      made_.groups[&load->getOperandUse(0)] = nest_.groups.lookup(&one.load->getOperandUse(0));
      value = one.conversion != nullptr
                  ? entry_.CreateCast(one.conversion->getOpcode(), load, one.phi->getType())
                  : load;
    }
    return entry_.CreateSelect(
        entry_.CreateIsNull(iteration),
        imported(one.phi->getIncomingValueForBlock(root_.getLoopPreheader())), value);
  }

  /// Pointers that come out of an array have lost what was known of them. Scopes give it back.
  void describe_aliasing() {
    LLVMContext& context = original_.getContext();
    MDBuilder metadata(context);
    MDNode* domain = metadata.createAnonymousAliasScopeDomain();
    SmallVector<Metadata*> scopes(nest_.apart.size());
    for (Metadata*& each : scopes) each = metadata.createAnonymousAliasScope(domain);
    for (const auto& [use, group] : nest_.groups) {
      auto* copy = cast<Instruction>(copy_of(use->getUser()));
      made_.groups[&copy->getOperandUse(use->getOperandNo())] = group;
      if (isa<MemIntrinsic>(copy)) continue;
      SmallVector<Metadata*> others;
      for (const std::uint32_t other : nest_.apart[group]) others.push_back(scopes[other]);
      const auto add = [&](unsigned kind, ArrayRef<Metadata*> more) {
        copy->setMetadata(kind,
                          MDNode::concatenate(copy->getMetadata(kind), MDNode::get(context, more)));
      };
      add(LLVMContext::MD_alias_scope, scopes[group]);
      add(LLVMContext::MD_noalias, others);
    }
  }

  /// What is not a reduction comes from the last iteration.
  void write_merge() {
    made_.merge = function_like(original_, 2, ".merge");
    IRBuilder<> builder(BasicBlock::Create(original_.getContext(), "", made_.merge));
    Value* so_far = made_.merge->getArg(0);
    for (Instruction* output : nest_.outputs) {
      Value* value = made_.outputs.load(builder, made_.merge->getArg(1), output);
      for (const reduction& each : nest_.divisible.front().carried.reductions) {
        if (is_contained(each.chain, output))
          value = each.combine(builder, made_.outputs.load(builder, so_far, output), value);
      }
      builder.CreateAlignedStore(value, made_.outputs.place(builder, so_far, output), Align(8));
    }
    builder.CreateRetVoid();
  }

  const nest_analysis& nest_;
  const Loop& root_;
  Function& original_;
  function_ref<Value*(const SCEV*)> expand_;
  outlined made_;
  IRBuilder<> entry_;
  ValueToValueMapTy copies_;
};

}  // namespace

void word_layout::add(Value* value, const DataLayout& sizes) {
  offsets[value] = words;
  words += static_cast<std::uint32_t>(
      divideCeil(sizes.getTypeStoreSize(value->getType()).getFixedValue(), 8));
}

Value* word_layout::place(IRBuilderBase& builder, Value* array, Value* value) const {
  return builder.CreateConstGEP1_64(builder.getInt64Ty(), array, offsets.lookup(value));
}

Value* word_layout::load(IRBuilderBase& builder, Value* array, Value* value) const {
  return builder.CreateAlignedLoad(value->getType(), place(builder, array, value), Align(8));
}

outlined outline(const nest_analysis& nest, function_ref<Value*(const SCEV*)> expand) {
  return outliner(nest, expand).run();
}

}  // namespace ec::detail::loops
