#include "loops/pass/names.hpp"

#include <llvm/Demangle/Demangle.h>

namespace ec::detail::loops {

std::string function_name(StringRef symbol) {
  ItaniumPartialDemangler parts;
  std::string whole = symbol.str();
  if (parts.partialDemangle(whole.c_str())) return whole;
  const std::unique_ptr<char, void (*)(void*)> name(parts.getFunctionName(nullptr, nullptr),
                                                    std::free);
  return name ? name.get() : demangle(whole);
}

std::string variable_name(const Value& value) {
  if (isa<GlobalValue>(value)) return function_name(value.getName());
  auto& holder = const_cast<Value&>(value);
  SmallVector<DbgVariableIntrinsic*> calls;
  SmallVector<DbgVariableRecord*> records;
#if LLVM_VERSION_MAJOR < 22
  findDbgUsers(calls, &holder, &records);
#else
  findDbgUsers(&holder, records);
#endif
  // A parameter before the locals that it is copied to, and neither of a function that was inlined.
  const DILocalVariable* best = nullptr;
  const auto consider = [&](const auto* use) {
    const DILocalVariable* named = use->getVariable();
    if (use->getDebugLoc().getInlinedAt() != nullptr ||
        use->getExpression()->getNumElements() > 0 || named->getName().starts_with("__"))
      return;
    if (best == nullptr || std::pair(!named->isParameter(), named->getLine()) <
                               std::pair(!best->isParameter(), best->getLine()))
      best = named;
  };
  for_each(calls, consider);
  for_each(records, consider);
  if (best != nullptr) return best->getName().str();
  return isa<Argument, AllocaInst>(value) ? value.getName().split('.').first.str() : "";
}

std::string at_line(const Instruction& where, const Loop* within) {
  const DILocation* remarked = within != nullptr ? within->getStartLoc().get() : nullptr;
  const DILocation* place = where.getDebugLoc();
  while (place != nullptr && place->getInlinedAt() != nullptr &&
         (remarked == nullptr || place->getFile() != remarked->getFile() || place->getLine() == 0))
    place = place->getInlinedAt();
  if (place == nullptr || place->getLine() == 0) return "";
  const bool is_elsewhere = remarked != nullptr && place->getFile() != remarked->getFile();
  return " at line " + std::to_string(place->getLine()) +
         (is_elsewhere ? " of " + place->getFilename().str() : "");
}

}  // namespace ec::detail::loops
