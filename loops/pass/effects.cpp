#include "loops/pass/effects.hpp"

#include "loops/pass/names.hpp"

namespace ec::detail::loops {
namespace {

/// `pthread_self` and `errno` touch no memory either, but depend on the thread. So only a body that
/// can be seen, or a function of the C library's mathematics, will do.
bool is_pure(const CallBase& call, const TargetLibraryInfo& library, int depth = 0) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || call.isConvergent() || call.hasOperandBundles()) return false;
  if (!call.doesNotAccessMemory() || !call.doesNotThrow() || !call.willReturn()) return false;
  if (callee->isIntrinsic()) {
    return !is_contained(
        {Intrinsic::threadlocal_address, Intrinsic::thread_pointer, Intrinsic::frameaddress,
         Intrinsic::returnaddress, Intrinsic::addressofreturnaddress, Intrinsic::sponentry},
        callee->getIntrinsicID());
  }
  // How those are passed depends on the instruction set.
  const auto is_vector = [](const Type* type) { return type->isVectorTy(); };
  if (any_of(callee->getFunctionType()->subtypes(), is_vector)) return false;
  if (LibFunc known{}; library.getLibFunc(call, known)) return true;
  return depth < 4 && !callee->isDeclaration() && !callee->isInterposable() &&
         all_of(
             instructions(*callee),
             [&](const Instruction& each) {
               const auto* inner = dyn_cast<CallBase>(&each);
               return inner == nullptr || is_annotation(each) ||
                      is_pure(*inner, library, depth + 1);
             });
}

std::string trouble_with(const CallBase& call, const TargetLibraryInfo& library) {
  if (isa<MemIntrinsic>(call) || is_annotation(call) || is_pure(call, library)) return "";
  if (call.isInlineAsm()) return "it has inline assembly";
  if (call.isLifetimeStartOrEnd()) return "its iterations share a local array";
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr) return "it calls through a pointer, which may have side effects,";
  const std::string name = function_name(callee->getName());
  if (LibFunc known{}; library.getLibFunc(call, known) && call.getType()->isFloatingPointTy() &&
                       call.onlyWritesMemory())
    return "it calls " + name + ", which sets errno without -fno-math-errno,";
  if (call.doesNotReturn() && !call.doesNotThrow()) return "it may throw an exception";
  return "it calls " + name + ", which may have side effects,";
}

std::string trouble_with(const Instruction& one, const TargetLibraryInfo& library) {
  if (one.isVolatile()) return "it has a volatile access";
  if (one.isAtomic()) return "it has an atomic operation";
  for (const Value* operand : one.operands()) {
    const auto* constant = dyn_cast<Constant>(operand);
    if (constant != nullptr && constant->isThreadDependent())
      return "it uses a thread-local variable";
  }
  if (one.getType()->isScalableTy()) return "it has scalable vectors";
  if (const auto* call = dyn_cast<CallBase>(&one)) {
    if (std::string why = trouble_with(*call, library); !why.empty()) return why;
  }
  if (isa<InvokeInst>(one) || one.isEHPad()) return "it may throw an exception";
  if (isa<AllocaInst>(one)) return "it allocates on the stack";
  if (isa<IndirectBrInst, CallBrInst>(one)) return "it has a computed jump";
  if (isa<VAArgInst>(one)) return "it reads variable arguments";
  return "";
}

}  // namespace

bool is_annotation(const Instruction& one) {
  const auto* call = dyn_cast<IntrinsicInst>(&one);
  return call != nullptr && (isa<DbgInfoIntrinsic, AssumeInst, NoAliasScopeDeclInst>(call) ||
                             call->getIntrinsicID() == Intrinsic::sideeffect);
}

std::optional<obstacle> side_effect_in(const Loop& loop, const TargetLibraryInfo& library) {
  for (const BasicBlock* block : loop.blocks()) {
    if (block->hasAddressTaken()) return obstacle{"it has a computed jump"};
    for (const Instruction& each : *block) {
      const std::string why = trouble_with(each, library);
      if (!why.empty()) return obstacle{StringRef(why + at_line(each, &loop)).rtrim(',').str()};
    }
  }
  return std::nullopt;
}

}  // namespace ec::detail::loops
