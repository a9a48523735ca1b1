#include "loops/pass/names.hpp"
#include "loops/pass/report.hpp"
#include "loops/pass/sites.hpp"
#include "loops/pass/source_loops.hpp"

namespace ec::detail::loops {
namespace {

/// The apostrophe keeps a spreadsheet from running it as a formula. Some split at semicolons.
std::string csv_field(StringRef text) {
  const bool is_formula = text.ltrim().find_first_of("=+-@") == 0;
  std::string cell = (is_formula ? "'" : "") + text.str();
  if (text.find_first_of(",;\t\"\r\n") == StringRef::npos) return cell;
  return "\"" + join(split(cell, '"'), "\"\"") + "\"";
}

struct counted_loop {
  Instruction* entry;
  Instruction* iteration;
  std::string label;
};

}  // namespace

void add_counters(Module& module, FunctionAnalysisManager& manager) {
  if (module.debug_compile_units().empty())
    return module.getContext().emitError("-ec-loops-count needs -g");
  std::vector<counted_loop> all;
  for (Function& each : module) {
    const DISubprogram* source = each.getSubprogram();
    if (each.isDeclarationForLinker() || each.isPresplitCoroutine() || source == nullptr ||
        source->getFilename().starts_with("/usr/") || manager.getResult<LoopAnalysis>(each).empty())
      continue;
    // Or no pass would run on it.
    each.removeFnAttr(Attribute::OptimizeNone);
    canonicalise(each, manager, false);
    analyses known(each, manager);
    for (const source_loop& found : source_loops_in(known)) {
      if (!found.loop->isLoopSimplifyForm()) continue;
      all.push_back({found.loop->getLoopPreheader()->getTerminator(),
                     &*body_of(*found.loop, known.dominators)->getFirstInsertionPt(),
                     formatv("{0},{1},{2},{3},{4}", csv_field(found.place->getFilename()),
                             csv_field(function_name(each.getName())), found.place->getLine(),
                             found.place->getColumn(), found.kind())});
    }
  }
  if (all.empty()) return;

  IRBuilder<> builder(module.getContext());
  SmallVector<Constant*> counters;
  for (const counted_loop& each : all) {
    counters.push_back(
        ConstantStruct::getAnon({builder.getInt64(0), builder.getInt64(0),
                                 builder.CreateGlobalString(each.label, "ec.label", 0, &module)}));
  }
  auto* type = ArrayType::get(counters.front()->getType(), counters.size());
  auto* table = new GlobalVariable(module, type, false, GlobalValue::InternalLinkage,
                                   ConstantArray::get(type, counters), "ec.counters");
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const auto& [point, offset] :
         {std::pair(all[i].entry, offsetof(loop_counter, entries)),
          std::pair(all[i].iteration, offsetof(loop_counter, iterations))}) {
      builder.SetInsertPoint(point);
      builder.CreateAtomicRMW(
          AtomicRMWInst::Add,
          builder.CreatePtrAdd(table, builder.getInt64((i * sizeof(loop_counter)) + offset)),
          builder.getInt64(1), Align(8), AtomicOrdering::Monotonic);
    }
  }
  call_at_load("ec_loop_count_4", *table, 102);
}

}  // namespace ec::detail::loops
