// The plugin's options, and its places in clang's pipeline.
#include <llvm/Analysis/GlobalsModRef.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/TargetParser/Triple.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include "loops/pass/offload.hpp"
#include "loops/pass/report.hpp"
#include "loops/pass/sites.hpp"

namespace ec::detail::loops {
namespace {

cl::list<cpu_level> targets("ec-loops-targets", cl::CommaSeparated,
                            cl::desc("What nests are cloned for"),
                            cl::values(clEnumValN(cpu_level::plain, "plain",
                                                  "the function's own instruction set"),
                                       clEnumValN(cpu_level::avx2, "avx2", "AVX2, the default"),
                                       clEnumValN(cpu_level::avx512, "avx512", "AVX-512")));
cl::opt<bool> counts("ec-loops-count",
                     cl::desc("Count each loop's entries and iterations, and offload none"));
cl::opt<std::string> reports("ec-loops-report", cl::Hidden,
                             cl::desc("For `ecbundle loops`: text or json"));

struct step : PassInfoMixin<step> {
  using work = std::function<bool(Module&, FunctionAnalysisManager&)>;
  explicit step(work given) : change(std::move(given)) {}

  static StringRef name() { return pass_name; }
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module& module, ModuleAnalysisManager& manager) const {
    if (!change(module, manager.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager()))
      return PreservedAnalyses::all();
    // It would go on believing that no call can reach the globals that clones now write.
    PreservedAnalyses kept = PreservedAnalyses::none();
    kept.abandon<GlobalsAA>();
    return kept;
  }

  work change;
};

bool inspect(Module& module, FunctionAnalysisManager& manager) {
  if (counts) add_counters(module, manager);
  if (!reports.empty()) report(module, manager, reports == "json");
  return counts;
}

bool transform(Module& module, FunctionAnalysisManager& manager, tiler& tiling) {
  // Not the device side of a CUDA or OpenMP compilation, for one.
  const Triple triple(module.getTargetTriple());
  if (!triple.isOSLinux() || !(triple.isX86() || triple.isAArch64()) ||
      module.getDataLayout().getPointerSize() != 8)
    return false;
  SmallVector<cpu_level> wanted(targets.begin(), targets.end());
  if (wanted.empty()) wanted = {cpu_level::avx2};
  return offload(module, manager, wanted, tiling);
}

void extend(PassBuilder& builder) {
  if (counts || !reports.empty()) {
    builder.registerPipelineStartEPCallback(
        [](ModulePassManager& passes, OptimizationLevel) { passes.addPass(step(inspect)); });
    return;
  }
  // Inlining is over, and vectorising is yet to come.
  builder.registerOptimizerEarlyEPCallback(
      [&builder](ModulePassManager& passes, OptimizationLevel level, auto...) {
        if (level == OptimizationLevel::O0) return;
        passes.addPass(step([tiling = std::make_shared<tiler>(builder)](
                                Module& module, FunctionAnalysisManager& manager) {
          return transform(module, manager, *tiling);
        }));
        passes.addPass(RequireAnalysisPass<GlobalsAA, Module>());
      });
  // Before a ThinLTO link, nothing has been vectorised yet.
  auto vectorises = std::make_shared<bool>(false);
  builder.registerVectorizerStartEPCallback(
      [=](FunctionPassManager&, OptimizationLevel) { *vectorises = true; });
  builder.registerOptimizerLastEPCallback(
      [=](ModulePassManager& passes, OptimizationLevel, auto...) {
        if (*vectorises) passes.addPass(step(drop_idle_clones));
      });
}

}  // namespace
}  // namespace ec::detail::loops

extern "C" EC_API llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, ec::detail::loops::pass_name, "1", ec::detail::loops::extend};
}
