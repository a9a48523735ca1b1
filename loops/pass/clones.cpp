#include "loops/pass/clones.hpp"

#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "base/cpu_levels.hpp"

namespace ec::detail::loops {
namespace {

StringRef features_of(const Function& of) {
  return of.getFnAttribute("target-features").getValueAsString();
}

constexpr const char* own_features = "ec-loops-own-features";

bool has_feature(const Function& of, StringRef name) {
  return is_contained(split(features_of(of), ','), name);
}

bool is_x86(const Function& of) { return Triple(of.getParent()->getTargetTriple()).isX86(); }

bool gains(const Function& body, cpu_level wider) {
  if (wider == cpu_level::plain) return true;
  // A function may have been told to keep off those registers.
  if (!is_x86(body) || !has_feature(body, "+sse2") || has_feature(body, "-avx") ||
      has_feature(body, "-avx2"))
    return false;
  if (wider == cpu_level::avx2) return !has_feature(body, "+avx2");
  // AVX-512 brings FMA with it, and under -ffp-contract=fast nothing keeps the back end from using
  // that.
  const auto contracts = [](const Instruction& each) {
    return isa<FPMathOperator>(each) && each.hasAllowContract();
  };
  return !has_feature(body, "+avx512bw") && !has_feature(body, "-avx512f") &&
         (fuses(body) || none_of(instructions(body), contracts));
}

/// LLVM would take four, and leave all of a short row to its scalar remainder. A reduction gets
/// two, so as not to wait for its accumulator.
unsigned vectors_per_step(Loop& innermost) {
  return findDefsUsedOutsideOfLoop(&innermost).empty() ? 1 : 2;
}

void keep_steps_short(Function& clone) {
  constexpr const char* hint = "llvm.loop.interleave.count";
  const DominatorTree dominators(clone);
  const LoopInfo loops(dominators);
  for (Loop* each : loops.getLoopsInPreorder()) {
    if (each->isInnermost() && findOptionMDForLoop(each, hint) == nullptr)
      addStringMetadataToLoop(each, hint, vectors_per_step(*each));
  }
}

}  // namespace

bool fuses(const Function& of) {
  return !is_x86(of) || has_feature(of, "+fma") || has_feature(of, "+fma4") ||
         has_feature(of, "+avx512f");
}

void keep_unfused(Function& body) {
  if (fuses(body)) return;
  for (Instruction& each : make_early_inc_range(instructions(body))) {
    const auto* call = dyn_cast<IntrinsicInst>(&each);
    if (call == nullptr || call->getIntrinsicID() != Intrinsic::fmuladd) continue;
    IRBuilder<> builder(&each);
    builder.setFastMathFlags(each.getFastMathFlags());
    each.replaceAllUsesWith(builder.CreateFAdd(
        builder.CreateFMul(each.getOperand(0), each.getOperand(1)), each.getOperand(2)));
    each.eraseFromParent();
  }
}

std::uint32_t iterations_per_step(Loop& innermost) {
  std::uint64_t widest = 1;
  for (BasicBlock* block : innermost.blocks()) {
    for (Instruction& each : *block) {
      if (!isa<LoadInst, StoreInst>(each)) continue;
      const TypeSize size = each.getDataLayout().getTypeStoreSize(getLoadStoreType(&each));
      widest = std::max(widest, size.getKnownMinValue());
    }
  }
  return static_cast<std::uint32_t>(divideCeil(vector_bytes(cpu_level::avx2), widest)) *
         vectors_per_step(innermost);
}

std::array<Function*, clone_levels.size()> make_clones(Function& body, ArrayRef<cpu_level> wanted) {
  SmallVector<cpu_level> made;
  for (const cpu_level each : clone_levels) {
    // If the function has what is wanted already, its own instruction set stands in.
    const cpu_level stands_for = gains(body, each) ? each : cpu_level::plain;
    if (is_contained(wanted, each) && !is_contained(made, stands_for)) made.push_back(stands_for);
  }
  std::array<Function*, clone_levels.size()> clones{};
  const std::string own = features_of(body).str();
  for (const cpu_level each : made) {
    ValueToValueMapTy copies;
    Function* copy = each == made.back() ? &body : CloneFunction(&body, copies);
    copy->setComdat(body.getComdat());
    clones[slot_of(each)] = copy;
    if (each == cpu_level::plain) continue;
    keep_steps_short(*copy);
    copy->setName(body.getName() + "." + info_of(each).name);
    copy->addFnAttr(own_features, own);
    // Every level implies popcnt, but not in LLVM's eyes.
    std::string features = own + ",+popcnt";
    for (const feature_info& one : features_named(info_of(each).target))
      features.append(",+").append(one.target_spelling);
    if (each == cpu_level::avx512) {
      features += ",+evex512";
      copy->addFnAttr("prefer-vector-width", "512");
    }
    copy->addFnAttr("target-features", features);
  }
  return clones;
}

bool narrow_if_idle(Function& clone) {
  const auto is_wide = [](const Value* value) {
    return value->getType()->getPrimitiveSizeInBits().getKnownMinValue() > 128;
  };
  const auto needs_target = [&](const Instruction& each) {
    const auto* call = dyn_cast<IntrinsicInst>(&each);
    return is_wide(&each) || any_of(each.operand_values(), is_wide) ||
           (call != nullptr && (call->getIntrinsicID() == Intrinsic::ctpop ||
                                call->getCalledFunction()->isTargetIntrinsic()));
  };
  if (!clone.hasFnAttribute(own_features) || any_of(instructions(clone), needs_target))
    return false;
  clone.addFnAttr("target-features", clone.getFnAttribute(own_features).getValueAsString());
  clone.removeFnAttr(own_features);
  return true;
}

}  // namespace ec::detail::loops
