// Finds the nests, from the outside in, and puts a decision before each:
//
//   wanted = frequency >= site.gate && decide(site, frequency)    // as early as it can be
//   ...
//   if (!wanted || !run(site, frequency, numbers, inputs, outputs, &pending)) {
//     the loop, as it was
//     if (pending) end(pending)
//   }
#include "loops/pass/offload.hpp"

#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "loops/pass/clones.hpp"
#include "loops/pass/effects.hpp"
#include "loops/pass/kernel.hpp"
#include "loops/pass/lanes.hpp"
#include "loops/pass/names.hpp"
#include "loops/pass/sites.hpp"
#include "loops/pass/slack.hpp"

namespace ec::detail::loops {
namespace {

constexpr const char* done_mark = "ec-loops-done";

class rewriter {
 public:
  /// `around` is the nest that this one is in, if any.
  rewriter(nest_analysis& nest, const Loop* around, analyses& known, GlobalVariable& site)
      : nest_(nest),
        around_(around),
        known_(known),
        site_(site),
        function_(*nest.root->getHeader()->getParent()),
#if LLVM_VERSION_MAJOR < 22
        expander_(known.evolution, function_.getDataLayout(), "ec"),
#else
        expander_(known.evolution, "ec"),
#endif
        dominators_(known.dominators, DomTreeUpdater::UpdateStrategy::Eager),
        builder_(function_.getContext()) {
  }

  /// Fills in what `about` has of the nest.
  outlined rewrite(description& about) {
    Instruction* point = earliest_point(nest_.frequency, *nest_.root, known_);
    // Not before that one has had its check.
    if (around_ != nullptr && !around_->contains(point))
      point = around_->getLoopPreheader()->getTerminator();
    Value* wanted = decide(point);
    Instruction* offloading = branch_if(wanted, nest_.root->getLoopPreheader()->getTerminator());
    BasicBlock* original = offloading->getSuccessor(0);
    // The outliner takes the block before the loop to be its alone.
    SplitBlock(original, original->getTerminator(), &dominators_, &known_.loops);

    const auto expand = [&](const SCEV* value) {
      return expander_.expandCodeFor(value, value->getType(), offloading);
    };
    SmallVector<Value*> numbers;
    for (const SCEV* slot : nest_.slots) numbers.push_back(expand(slot));
    if (nest_.row_length != nullptr) {
      about.row_length = {static_cast<std::int32_t>(numbers.size()), 0};
      numbers.push_back(expand(nest_.row_length));
    }
    outlined made = outline(nest_, expand);
    move_to(offloading);
    Value* is_exact = builder_.getInt1(nest_.is_exact);
    for (const auto& [condition, value] : nest_.conditions)
      is_exact = builder_.CreateAnd(
          is_exact,
          builder_.CreateICmpEQ(builder_.CreateFreeze(condition), builder_.getInt1(value)));
    about.is_exact = {static_cast<std::int32_t>(numbers.size()), 0};
    numbers.push_back(builder_.CreateZExt(is_exact, known_.word));
    about.input_words = made.inputs.words;
    about.output_words = made.outputs.words;
    run_instead(made, numbers, offloading);
    return made;
  }

 private:
  void move_to(Instruction* point) {
    builder_.SetInsertPoint(point);
    builder_.SetCurrentDebugLocation(nest_.root->getStartLoc());
  }

  /// Returns the end of the block that runs only if the condition holds, which it seldom does.
  Instruction* branch_if(Value* condition, Instruction* point) {
    return SplitBlockAndInsertIfThen(condition, point, false, seldom(), &dominators_,
                                     &known_.loops);
  }

  MDNode* seldom() { return MDBuilder(function_.getContext()).createUnlikelyBranchWeights(); }

  Value* decide(Instruction* point) {
    frequency_ = expander_.expandCodeFor(nest_.frequency, known_.word, point);
    move_to(point);
    // It may be poison on a way that does not come to the loop.
    frequency_ = builder_.CreateFreeze(frequency_);
    LoadInst* gate = builder_.CreateAlignedLoad(known_.word, &site_, Align(8));
    gate->setAtomic(AtomicOrdering::Monotonic);
    BasicBlock* below_gate = point->getParent();
    move_to(branch_if(builder_.CreateICmpUGE(frequency_, gate), point));
    CallInst* answer = call_runtime(builder_, "ec_loop_decide_4", {&site_, frequency_}, true);
    PHINode* wanted =
        PHINode::Create(answer->getType(), 2, "ec.wanted", point->getParent()->begin());
    wanted->addIncoming(builder_.getFalse(), below_gate);
    wanted->addIncoming(answer, answer->getParent());
    return wanted;
  }

  void run_instead(const outlined& made, ArrayRef<Value*> numbers, Instruction* offloading) {
    const std::size_t words = numbers.size() + made.inputs.words + made.outputs.words + 1;
    Value* space = IRBuilder<>(&function_.getEntryBlock().front())
                       .CreateAlloca(ArrayType::get(known_.word, words));
    const auto word_at = [&](std::size_t i) {
      return builder_.CreateConstGEP1_64(known_.word, space, i);
    };
    builder_.CreateLifetimeStart(space);
    for (std::size_t i = 0; i < numbers.size(); ++i)
      builder_.CreateStore(builder_.CreateFreeze(numbers[i]), word_at(i));
    Value* inputs = word_at(numbers.size());
    Value* outputs = word_at(numbers.size() + made.inputs.words);
    for (const auto& [input, offset] : made.inputs.offsets)
      builder_.CreateAlignedStore(input, made.inputs.place(builder_, inputs, input), Align(8));
    Value* is_done =
        call_runtime(builder_, "ec_loop_run_4",
                     {&site_, frequency_, space, inputs, outputs, word_at(words - 1)}, true);
    Value* pending = builder_.CreateLoad(builder_.getPtrTy(), word_at(words - 1));

    BasicBlock* exit = nest_.root->getExitBlock();
    for (PHINode& phi : exit->phis()) {
      Value* value = phi.getIncomingValueForBlock(nest_.root->getLoopLatch());
      phi.addIncoming(made.outputs.offsets.contains(value)
                          ? made.outputs.load(builder_, outputs, value)
                          : value,
                      offloading->getParent());
    }
    builder_.CreateLifetimeEnd(space);
    BasicBlock* original = offloading->getSuccessor(0);
    builder_.CreateCondBr(is_done, exit, original);
    BasicBlock* asked = offloading->getParent();
    offloading->eraseFromParent();
    end_own_loop(pending, asked, original, exit);
  }

  /// Of the block's ways in, `value` comes by one, and null by the others.
  static PHINode* value_from(BasicBlock* one, Value* value, BasicBlock* into) {
    PHINode* made = PHINode::Create(value->getType(), 2, "ec.pending", into->begin());
    for (BasicBlock* each : predecessors(into))
      made->addIncoming(each == one ? value : Constant::getNullValue(value->getType()), each);
    return made;
  }

  void end_own_loop(Value* pending, BasicBlock* asked, BasicBlock* original, BasicBlock* exit) {
    PHINode* timed =
        value_from(nest_.root->getLoopLatch(), value_from(asked, pending, original), exit);
    Instruction* after = &*exit->getFirstInsertionPt();
    move_to(after);
    move_to(SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(timed), after, false, seldom()));
    call_runtime(builder_, "ec_loop_end_4", {timed});
  }

  nest_analysis& nest_;
  const Loop* around_;
  analyses& known_;
  GlobalVariable& site_;
  Function& function_;
  SCEVExpander expander_;
  DomTreeUpdater dominators_;
  IRBuilder<> builder_;
  Value* frequency_ = nullptr;
};

class function_offloader {
 public:
  function_offloader(Function& function, FunctionAnalysisManager& manager,
                     ArrayRef<cpu_level> targets, tiler& tiling, site_table& sites)
      : function_(function), manager_(manager), targets_(targets), tiling_(tiling), sites_(sites) {}

  void run() {
    // By their headers, which outlast the analyses.
    for (const Loop* each : manager_.getResult<LoopAnalysis>(function_))
      open_.push_back({each->getHeader()});
    while (!open_.empty()) {
      if (!try_nest(open_.pop_back_val())) continue;
      manager_.invalidate(function_, PreservedAnalyses::none());
      // It now calls the runtime.
      for (const auto kind :
           {Attribute::Memory, Attribute::NoSync, Attribute::NoFree, Attribute::Speculatable})
        function_.removeFnAttr(kind);
    }
    if (!made_.empty() && !function_.hasOptSize()) align_own_loops();
  }

 private:
  struct open_loop {
    BasicBlock* header;
    /// Of the nest that it is in, if any.
    BasicBlock* around = nullptr;
    std::uint32_t depth = 0;
    bool is_within_lanes = false;
  };

  /// The decisions have moved them. One that comes to straddle a cache line can lose a third.
  void align_own_loops() {
    constexpr const char* hint = "llvm.loop.align";
    for (Loop* each : manager_.getResult<LoopAnalysis>(function_).getLoopsInPreorder()) {
      if (each->isInnermost() && findOptionMDForLoop(each, hint) == nullptr)
        addStringMetadataToLoop(each, hint, 32);
    }
  }

  std::variant<nest_analysis, obstacle> examine(Loop& loop) {
    if (auto effect = side_effect_in(loop, manager_.getResult<TargetLibraryAnalysis>(function_)))
      return *effect;
    analyses known(function_, manager_);
    Loop* outermost = loop.getOutermostLoop();
    formLCSSARecursively(*outermost, known.dominators, &known.loops, &known.evolution);
    simplifyLoop(outermost, &known.dominators, &known.loops, &known.evolution, nullptr, nullptr,
                 true);
    auto found = analyse(loop, known);
    const auto* nest = std::get_if<nest_analysis>(&found);
    if (nest != nullptr &&
        known.evolution.getUnsignedRangeMax(nest->frequency).ult(least_work / nest->cost))
      return obstacle{"it is too short to repay a decision"};
    return found;
  }

  /// `loop_2` is the second nest of the function, and `loop_2_1` the first in that.
  std::string next_name(std::uint32_t depth) {
    made_.resize(depth + 1);
    ++made_.back();
    std::string name = function_name(function_.getName()) + "::loop";
    for (const unsigned each : made_) name += "_" + std::to_string(each);
    return name;
  }

  /// A write that is in no pair but with itself passes the check, if it is not to one place.
  static bool may_fail_its_check(const access_pattern& touched) {
    return any_of(touched.pairs, [&](const access_pair& each) {
      return !is_alike(touched.accesses[each.write], touched.accesses[each.other]);
    });
  }

  reordered_clones reorder(const nest_analysis& nest, const outlined& made, Function& clone,
                           description& about) {
    reordered_clones reordered;
    about.crosses_rows = goes_against_the_grain(about.touched);
    if (nest.lanes) {
      const auto [wide, narrow] = nest.lanes->widths;
      std::tie(about.lane_level, about.wide_lanes, about.narrow_lanes) =
          std::tuple(nest.lanes->level, wide, narrow);
      reordered.in_wide_lanes = copy_in_lanes(made, wide, clone, manager_);
      if (narrow != 0) reordered.in_narrow_lanes = copy_in_lanes(made, narrow, clone, manager_);
    }
    if (about.depth == 0 && about.crosses_rows && is_plain_enough_to_tile(nest))
      reordered.tiled = tiling_.tiled_copy(clone, manager_);
    return reordered;
  }

  bool try_nest(const open_loop& given) {
    BasicBlock* header = given.header;
    Loop* loop = manager_.getResult<LoopAnalysis>(function_).getLoopFor(header);
    if (loop == nullptr) return false;
    auto found = examine(*loop);
    OptimizationRemarkEmitter remarks(&function_, nullptr);
    const DebugLoc place = loop->getStartLoc();
    if (const auto* stopped = std::get_if<obstacle>(&found)) {
      if (given.depth == 0) {
        remarks.emit([&] {
          return OptimizationRemarkMissed(pass_name, "LeftAlone", place, header)
                 << "left alone: " << stopped->why;
        });
      }
      for (const Loop* inner : reverse(*loop))
        open_.push_back({inner->getHeader(), given.around, given.depth, given.is_within_lanes});
      return false;
    }
    auto& nest = std::get<nest_analysis>(found);
    description about{};
    about.name = next_name(given.depth);
    about.depth = given.depth;
    about.file = place ? place->getFilename().str() : function_.getParent()->getSourceFileName();
    about.line = place ? place.getLine() : 0;
    about.cost = nest.cost;
    about.step = iterations_per_step(*nest.row);
    about.touched = nest.touched;
    about.divides_outermost = nest.against_root.empty();

    analyses known(function_, manager_);
    if (!given.is_within_lanes) nest.lanes = choose_lanes(nest, known);
    for (const Loop* inner : reverse(*loop)) {
      const bool has_strips =
          any_of(nest.divisible, [&](const divisible_loop& each) { return each.loop == inner; });
      if (!has_strips || may_fail_its_check(nest.touched))
        open_.push_back(
            {inner->getHeader(), header, given.depth + 1, given.is_within_lanes || nest.lanes});
    }

    GlobalVariable& site = sites_.declare(function_);
    const outlined made =
        rewriter(nest, known.loops.getLoopFor(given.around), known, site).rewrite(about);
    keep_unfused(*made.body);
    if (given.depth == 0 && nest.is_exact && nest.outputs.empty() && !nest.groups.empty())
      add_kernel(about, made);
    const auto clones = make_clones(*made.body, targets_);
    about.reordered_slot = clones[1] != nullptr ? 1 : clones[0] != nullptr ? 0 : 2;
    const reordered_clones reordered = reorder(nest, made, *clones[about.reordered_slot], about);
    sites_.define(site, about, made.merge, reordered, clones);
    remarks.emit([&] {
      return OptimizationRemark(pass_name, "Bundled", place, header)
             << "made the bundle " << about.name << ": original"
             << (clones[1] != nullptr || clones[2] != nullptr ? ", wider vectors if it vectorises"
                                                              : "")
             << (nest.lanes ? ", lanes" : "") << (reordered.tiled != nullptr ? ", tiled" : "")
             << (about.kernel.empty() ? "" : ", opencl")
             << (about.divides_outermost ? ", threads"
                                         : ", threads on an inner loop, since " + nest.against_root)
             << (given.depth == 0 || nest.lanes ? ""
                                                : "; for when the nest around it fails its check");
    });
    return true;
  }

  Function& function_;
  FunctionAnalysisManager& manager_;
  ArrayRef<cpu_level> targets_;
  tiler& tiling_;
  site_table& sites_;
  SmallVector<open_loop> open_;
  SmallVector<unsigned> made_;
};

}  // namespace

bool offload(Module& module, FunctionAnalysisManager& manager, ArrayRef<cpu_level> targets,
             tiler& tiling) {
  SmallVector<Function*> functions;
  for (Function& each : module) {
    if (each.isDeclarationForLinker() || each.hasOptNone() || each.hasMinSize() ||
        each.hasFnAttribute(Attribute::StrictFP) || each.isPresplitCoroutine() ||
        each.hasFnAttribute(done_mark))
      continue;
    if (!manager.getResult<LoopAnalysis>(each).empty()) functions.push_back(&each);
  }
  site_table sites(module);
  for (Function* each : functions) {
    each->addFnAttr(done_mark);
    function_offloader(*each, manager, targets, tiling, sites).run();
  }
  sites.add_registrations();
  return !functions.empty();
}

}  // namespace ec::detail::loops
