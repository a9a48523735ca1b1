// The parts of LLVM that the whole pass uses. It is precompiled.
#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ec::detail::loops {

using namespace llvm;

/// Those of one function. They last until it is changed.
struct analyses {
  analyses(Function& of, FunctionAnalysisManager& manager)
      : loops(manager.getResult<LoopAnalysis>(of)),
        dominators(manager.getResult<DominatorTreeAnalysis>(of)),
        evolution(manager.getResult<ScalarEvolutionAnalysis>(of)),
        aliases(manager.getResult<AAManager>(of)),
        library(manager.getResult<TargetLibraryAnalysis>(of)),
        target(manager.getResult<TargetIRAnalysis>(of)),
        word(Type::getInt64Ty(of.getContext())) {}

  LoopInfo& loops;
  DominatorTree& dominators;
  ScalarEvolution& evolution;
  AAResults& aliases;
  TargetLibraryInfo& library;
  TargetTransformInfo& target;
  IntegerType* word;
};

/// Why a nest must be left alone, as a phrase for people.
struct obstacle {
  std::string why;
};

}  // namespace ec::detail::loops
