// The data that a module has for the runtime, and the calls that hand it over.
#pragma once

#include <llvm/ADT/MapVector.h>

#include "loops/pass/ir.hpp"
#include "loops/site.hpp"

namespace ec::detail::loops {

/// One of the functions of loops/site.hpp.
CallInst* call_runtime(IRBuilderBase& builder, StringRef name, ArrayRef<Value*> arguments,
                       bool returns_bool = false);

/// Calls `name(table, its length, &__dso_handle)` when the module is loaded.
void call_at_load(StringRef name, GlobalVariable& table, int priority);

/// As in a `site`.
struct reordered_clones {
  Function* tiled = nullptr;
  Function* in_wide_lanes = nullptr;
  Function* in_narrow_lanes = nullptr;
};

class site_table {
 public:
  explicit site_table(Module& module) : module_(module) {}

  /// If the linker drops the function as a duplicate, its sites go too.
  GlobalVariable& declare(Function& owner);
  void define(GlobalVariable& site, const description& about, Function* merge,
              const reordered_clones& reordered,
              const std::array<Function*, clone_levels.size()>& clones);
  void add_registrations();

 private:
  Module& module_;
  MapVector<Comdat*, SmallVector<Constant*>> sites_;
};

/// After vectorising: a clone that is no wider than its original serves only the threads.
bool drop_idle_clones(Module& module, FunctionAnalysisManager& manager);

}  // namespace ec::detail::loops
