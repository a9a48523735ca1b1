#include "loops/pass/tiling.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Passes/PassBuilder.h>

namespace ec::detail::loops {
namespace {

#if LLVM_VERSION_MAJOR < 22
constexpr const char* pipeline =
    "instcombine<no-verify-fixpoint>,loop-simplify,loop(indvars),polly-prepare,"
    "scop(polly-simplify,polly-optree,polly-delicm,polly-simplify,polly-prune-unprofitable,"
    "polly-opt-isl,polly-codegen)";
#else
constexpr const char* pipeline =
    "instcombine<no-verify-fixpoint>,loop-simplify,loop(indvars),polly";
#endif

cl::Option* option_named(StringRef name) { return cl::getRegisteredOptions().lookup(name); }

void set_unless_given(StringRef name, StringRef value) {
  cl::Option* option = option_named(name);
  if (option != nullptr && option->getNumOccurrences() == 0) option->addOccurrence(0, name, value);
}

/// Polly's own test on entry always fails if it needs more than 64 bits, as it does for numbers
/// that could be anything. So an entry with a large one goes to `untiled`.
void bound_inputs(Function& copy, Function& untiled) {
  constexpr std::int64_t limit = std::int64_t{1} << 31;
  LLVMContext& context = copy.getContext();
  BasicBlock& entry = copy.getEntryBlock();
  IRBuilder<> test(BasicBlock::Create(context, "", &copy, &entry));
  Value* are_small = test.getTrue();
  for (Instruction& each : entry) {
    auto* load = dyn_cast<LoadInst>(&each);
    if (load == nullptr || !load->getType()->isIntegerTy(64)) continue;
    std::int64_t offset = 0;
    Value* array =
        GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, copy.getDataLayout());
    if (!isa<Argument>(array)) continue;
    Value* value = test.CreateFreeze(test.CreateLoad(
        load->getType(),
        test.CreatePtrAdd(array, test.getInt64(static_cast<std::uint64_t>(offset)))));
    are_small = test.CreateAnd(
        are_small,
        test.CreateICmpULT(test.CreateAdd(value, test.getInt64(limit)), test.getInt64(2 * limit)));
    load->setMetadata(LLVMContext::MD_range,
                      MDBuilder(context).createRange(
                          APInt(64, static_cast<std::uint64_t>(-limit), true), APInt(64, limit)));
  }
  IRBuilder<> otherwise(BasicBlock::Create(context, "", &copy));
  otherwise.CreateCall(&untiled, {copy.getArg(0), copy.getArg(1), copy.getArg(2)})->setIsNoInline();
  otherwise.CreateRetVoid();
  test.CreateCondBr(are_small, &entry, otherwise.GetInsertBlock());
}

/// A schedule that needs new ones has been skewed out of all shape, and runs many times slower.
std::ptrdiff_t slow_divisions_in(const Function& code) {
  return count_if(instructions(code), [](const Instruction& each) {
    return each.isIntDivRem() && !PatternMatch::match(each.getOperand(1), PatternMatch::m_Power2());
  });
}

bool is_along(const term& each, const access& of) {
  return each.factor.slot < 0 && std::cmp_equal(std::abs(each.factor.constant), of.bytes);
}

bool is_across(const term& each) {
  constexpr std::int64_t cache_line = 64;
  return each.factor.slot >= 0 || std::abs(each.factor.constant) >= cache_line;
}

}  // namespace

bool goes_against_the_grain(const access_pattern& touched) {
  return any_of(touched.accesses, [](const access& one) {
    return any_of(one.address.terms, [&](const term& each) { return is_along(each, one); }) &&
           is_across(one.address.terms.back());
  });
}

bool is_plain_enough_to_tile(const nest_analysis& nest) {
  const auto has_plain_address = [&](const access& one) {
    return all_of(one.address.terms, [&](const term& each) {
      return nest.is_counter(each.variable) && (is_along(each, one) || is_across(each));
    });
  };
  const auto is_wide = [](const assumption& each) { return each.most >= INT32_MAX; };
  const auto divides = [](const Instruction& each) {
    using I = Instruction;
    return each.getType()->isIntegerTy() && !each.getType()->isIntegerTy(1) &&
           (each.isIntDivRem() ||
            is_contained({I::And, I::Xor, I::LShr, I::AShr}, each.getOpcode())) &&
           none_of(each.operand_values(), IsaPred<LoadInst>);
  };
  return all_of(nest.touched.accesses, has_plain_address) &&
         all_of(nest.touched.assumptions, is_wide) &&
         none_of(nest.root->blocks(),
                 [&](const BasicBlock* block) { return any_of(*block, divides); });
}

tiler::tiler(PassBuilder& builder) {
  const cl::Option* everywhere = option_named("polly");
  if (everywhere == nullptr || everywhere->getNumOccurrences() != 0) return;
  // This puts an independent loop innermost, where it can be vectorised.
  set_unless_given("polly-vectorizer", "stripmine");
  set_unless_given("polly-schedule-computeout", "20000");
  // Its matrix product keeps megabytes on the stack.
  set_unless_given("polly-pattern-matching-based-opts", "false");
  if (errorToBool(builder.parsePassPipeline(passes_.emplace(), pipeline))) passes_.reset();
  cleanup_ =
      builder.buildFunctionSimplificationPipeline(OptimizationLevel::O3, ThinOrFullLTOPhase::None);
}

Function* tiler::tiled_copy(Function& clone, FunctionAnalysisManager& manager) {
  if (!passes_) return nullptr;
  ValueToValueMapTy copies;
  Function* copy = CloneFunction(&clone, copies);
  copy->setName(clone.getName() + ".tiled");
  copy->setComdat(clone.getComdat());
  bound_inputs(*copy, clone);
  passes_->run(*copy, manager);
  const bool has_changed = copy->hasFnAttribute("polly-optimized");
  if (has_changed) cleanup_.run(*copy, manager);
  // It holds the loops twice: as they were, and in their new order.
  const bool is_sane = slow_divisions_in(*copy) <= 2 * slow_divisions_in(clone);
  manager.clear(*copy, copy->getName());
  if (has_changed && is_sane) return copy;
  copy->eraseFromParent();
  return nullptr;
}

}  // namespace ec::detail::loops
