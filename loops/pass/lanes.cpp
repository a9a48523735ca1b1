// The instructions that are there go on serving the first lane. Beside them go vectors of what is
// stored, and single lanes of addresses, each made when it is first wanted.
#include "loops/pass/lanes.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Scalar/ADCE.h>

namespace ec::detail::loops {
namespace {

class widener {
 public:
  widener(const lane_loop& loop, ValueToValueMapTy& copies, unsigned width)
      : header_(*cast<BasicBlock>(copies[loop.header])),
        latch_(*cast<BranchInst>(copies[loop.latch])),
        first_(IRBuilder<>(&*header_.getFirstInsertionPt())
                   .CreateIntrinsic(Intrinsic::donothing, ArrayRef<Type*>(), ArrayRef<Value*>())),
        varying_(varying_in(header_)),
        width_(width) {
    for (const auto& [phi, step] : loop.steps)
      steps_[cast<PHINode>(copies[phi])] = isa<Constant>(step) ? step : &*copies[step];
    for (const Instruction* each : loop.contiguous) contiguous_.insert(&*copies[each]);
  }

  void run() {
    SmallVector<StoreInst*> stores;
    for (Instruction& each : instructions(*header_.getParent())) {
      if (isa<StoreInst>(each) && varying_.contains(&each))
        stores.push_back(cast<StoreInst>(&each));
    }
    for (StoreInst* each : stores) widen_store(*each);
    // The last lane says how the loop goes on.
    latch_.setCondition(lane(latch_.getCondition(), width_ - 1));
    for (const auto& [phi, step] : steps_) {
      BasicBlock* latch = latch_.getParent();
      phi->setIncomingValueForBlock(latch, lane(phi->getIncomingValueForBlock(latch), width_ - 1));
    }
    for (StoreInst* each : stores) each->eraseFromParent();
    first_->eraseFromParent();
  }

 private:
  [[nodiscard]] Type* vector_of(Type* element) const {
    return FixedVectorType::get(element, width_);
  }

  [[nodiscard]] Instruction* as_varying(Value* value) const {
    auto* made = dyn_cast<Instruction>(value);
    return made != nullptr && varying_.contains(made) ? made : nullptr;
  }

  void widen_store(StoreInst& store) {
    Value* values = wide(store.getValueOperand(), store);
    IRBuilder<> builder(&store);
    if (contiguous_.contains(&store)) {
      propagateMetadata(
          builder.CreateAlignedStore(values, store.getPointerOperand(), store.getAlign()),
          {&store});
      return;
    }
    for (unsigned k = 0; k < width_; ++k) {
      Instruction* copy = store.clone();
      copy->setOperand(1, lane(store.getPointerOperand(), k));
      copy->setOperand(0, builder.CreateExtractElement(values, k));
      builder.Insert(copy);
    }
  }

  Value* lane(Value* value, unsigned k) {
    Instruction* own = as_varying(value);
    if (own == nullptr || k == 0) return value;
    if (Value* made = lanes_.lookup({own, k})) return made;
    if (Value* step = steps_.lookup(dyn_cast<PHINode>(own))) {
      IRBuilder<> builder(first_);
      Value* skipped =
          builder.CreateMul(step, builder.CreateZExtOrTrunc(builder.getInt32(k), step->getType()));
      return lanes_[{own, k}] = own->getType()->isPointerTy() ? builder.CreatePtrAdd(own, skipped)
                                                              : builder.CreateAdd(own, skipped);
    }
    // Known before its operands are, since a phi may be among its own.
    Instruction* copy = own->clone();
    lanes_[{own, k}] = copy;
    for (Use& operand : copy->operands()) operand = lane(operand, k);
    return IRBuilder<>(own).Insert(copy);
  }

  /// What is the same in all lanes is spread just before its `user`.
  Value* wide(Value* value, Instruction& user) {
    Instruction* own = as_varying(value);
    if (own == nullptr) return IRBuilder<>(&user).CreateVectorSplat(width_, value);
    if (Value* made = vectors_.lookup(own)) return made;
    auto* phi = dyn_cast<PHINode>(own);
    Value* made = phi != nullptr && !steps_.contains(phi)          ? wide_phi(*phi)
                  : isa<PHINode, LoadInst, GetElementPtrInst>(own) ? gathered(*own)
                                                                   : wide_operation(*own);
    return vectors_[own] = made;
  }

  Value* wide_phi(PHINode& phi) {
    PHINode* made =
        IRBuilder<>(&phi).CreatePHI(vector_of(phi.getType()), phi.getNumIncomingValues());
    vectors_[&phi] = made;
    for (BasicBlock* from : phi.blocks()) {
      // A switch may come from one block twice.
      made->addIncoming(made->getBasicBlockIndex(from) >= 0
                            ? made->getIncomingValueForBlock(from)
                            : wide(phi.getIncomingValueForBlock(from), *from->getTerminator()),
                        from);
    }
    return made;
  }

  Value* gathered(Instruction& own) {
    Type* type = vector_of(own.getType());
    if (auto* load = dyn_cast<LoadInst>(&own); load != nullptr && contiguous_.contains(load))
      return propagateMetadata(
          IRBuilder<>(load).CreateAlignedLoad(type, load->getPointerOperand(), load->getAlign()),
          {load});
    Value* made = PoisonValue::get(type);
    SmallVector<Value*> all;
    for (unsigned k = 0; k < width_; ++k) all.push_back(lane(&own, k));
    IRBuilder<> builder(isa<PHINode>(own) ? first_ : own.getNextNode());
    for (unsigned k = 0; k < width_; ++k) made = builder.CreateInsertElement(made, all[k], k);
    return made;
  }

  Value* wide_operation(Instruction& own) {
    auto* call = dyn_cast<IntrinsicInst>(&own);
    SmallVector<Value*> operands;
    for (Value* each : call != nullptr ? call->args() : own.operands())
      operands.push_back(call != nullptr && each->getType() != own.getType() ? each
                                                                             : wide(each, own));
    // Its operands may have led back to it, by way of a phi.
    if (Value* made = vectors_.lookup(&own)) return made;
    IRBuilder<> builder(&own);
    if (call != nullptr) {
      CallInst* made = cast<CallInst>(
          builder.CreateIntrinsic(call->getIntrinsicID(), {vector_of(own.getType())}, operands));
      made->copyIRFlags(call);
      return made;
    }
    Instruction* copy = own.clone();
    copy->dropUnknownNonDebugMetadata();
    copy->mutateType(vector_of(own.getType()));
    for (const auto& [operand, vector] : zip(copy->operands(), operands)) operand = vector;
    return builder.Insert(copy);
  }

  BasicBlock& header_;
  BranchInst& latch_;
  /// Marks where the lanes of the counters go, ahead of all else.
  Instruction* first_;
  SmallPtrSet<Instruction*, 32> varying_;
  unsigned width_;
  MapVector<PHINode*, Value*> steps_;
  SmallPtrSet<const Value*, 8> contiguous_;
  DenseMap<std::pair<Instruction*, unsigned>, Value*> lanes_;
  DenseMap<Instruction*, Value*> vectors_;
};

}  // namespace

Function* copy_in_lanes(const outlined& made, unsigned width, const Function& like,
                        FunctionAnalysisManager& manager) {
  ValueToValueMapTy copies;
  Function* copy = CloneFunction(made.body, copies);
  copy->setName(made.body->getName() + ".lanes" + Twine(width));
  copy->setComdat(made.body->getComdat());
  copy->setAttributes(like.getAttributes());
  widener(made.lanes, copies, width).run();
  ADCEPass().run(*copy, manager);
  manager.clear(*copy, copy->getName());
  // They have been unrolled enough.
  const DominatorTree dominators(*copy);
  const LoopInfo loops(dominators);
  for (Loop* each : loops.getLoopsInPreorder()) each->setLoopAlreadyUnrolled();
  return copy;
}

}  // namespace ec::detail::loops
