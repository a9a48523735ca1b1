// LLVM's C API, loaded by hand so that the program can be told if it is not installed. Within
// this namespace each function's name is that of a pointer to it.
#pragma once

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/OrcEE.h>

#include <memory>
#include <string>

// clang-format off
#define EC_LLVM_FUNCTIONS(X) \
  X(AddAttributeAtIndex) X(AddFunction) X(AddIncoming) X(AppendBasicBlockInContext) \
  X(BuildAlloca) X(GetBasicBlockParent) X(GetEntryBasicBlock) X(GetFirstInstruction) \
  X(PositionBuilder) X(VoidTypeInContext) \
  X(BuildBinOp) X(BuildBr) X(BuildCall2) X(BuildCast) X(BuildCondBr) X(BuildExtractElement) \
  X(BuildFCmp) X(BuildFNeg) X(BuildGEP2) X(BuildICmp) X(BuildInsertElement) X(BuildIntCast2) \
  X(BuildLoad2) X(BuildPhi) X(BuildRet) X(BuildSelect) X(BuildShuffleVector) X(BuildStore) \
  X(CanValueUseFastMathFlags) X(ConstAllOnes) X(ConstInt) X(ConstNull) X(ConstVector) \
  X(ContextCreate) X(ContextDispose) X(CreateBuilderInContext) X(CreateEnumAttribute) \
  X(CreateStringAttribute) X(CreateTargetMachine) X(DisposeBuilder) X(DisposeErrorMessage) \
  X(DisposeMessage) X(DoubleTypeInContext) X(FloatTypeInContext) X(FunctionType) \
  X(GetBasicBlockTerminator) X(GetDefaultTargetTriple) X(GetElementType) \
  X(GetEnumAttributeKindForName) X(GetErrorMessage) X(GetHostCPUName) X(GetHostCPUFeatures) X(GetInsertBlock) \
  X(GetIntrinsicDeclaration) X(GetParam) X(GetPoison) X(GetTargetFromTriple) X(GetTypeKind) \
  X(GetVectorSize) X(GlobalGetValueType) X(IntTypeInContext) X(IsAInstruction) \
  X(LookupIntrinsicID) X(ModuleCreateWithNameInContext) X(PointerTypeInContext) \
  X(PositionBuilderAtEnd) X(PositionBuilderBefore) X(SetAlignment) X(SetFastMathFlags) \
  X(TargetMachineEmitToMemoryBuffer) X(TypeOf) X(VectorType) X(VerifyModule) \
  X(OrcCreateLLJIT) X(OrcExecutionSessionGetSymbolStringPool) \
  X(OrcJITDylibCreateResourceTracker) \
  X(OrcLLJITAddObjectFileWithRT) X(OrcLLJITGetExecutionSession) X(OrcLLJITGetMainJITDylib) \
  X(OrcLLJITLookup) X(OrcReleaseResourceTracker) X(OrcResourceTrackerRemove) \
  X(OrcSymbolStringPoolClearDeadEntries) X(OrcCreateLLJITBuilder) X(OrcAbsoluteSymbols) \
  X(OrcLLJITBuilderSetObjectLinkingLayerCreator) X(OrcLLJITMangleAndIntern) X(OrcJITDylibDefine) \
  X(OrcCreateRTDyldObjectLinkingLayerWithMCJITMemoryManagerLikeCallbacks) X(CreateStringError) \
  X(OrcCreateCustomCAPIDefinitionGenerator) X(OrcJITDylibAddGenerator) X(OrcSymbolStringPoolEntryStr)
// clang-format on

namespace ec::detail::specialize {

#define EC_LLVM_POINTER(name) inline decltype(&::LLVM##name) LLVM##name = nullptr;
EC_LLVM_FUNCTIONS(EC_LLVM_POINTER)
#undef EC_LLVM_POINTER

/// Sets the pointers, and readies the host's target. Throws `std::runtime_error`.
void load_llvm();

/// Takes over a message of LLVM's, which may be null.
std::string text_of(char* message);

/// Throws it, if it is one.
void check(LLVMErrorRef error);

template <class T>
std::unique_ptr<T, void (*)(T*)> owned(T* made, void (*dispose)(T*)) {
  return {made, dispose};
}

}  // namespace ec::detail::specialize
