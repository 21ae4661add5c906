// The passes of the LLVM target.
//
// OpenCL has no recursion and a kernel is compiled whole, callees first. That makes calls cheap:
//   - Every frame has a fixed place in private memory, above the frames of its callees.
//   - No register is saved by the callee. A caller knows which ones each callee changes.
#ifndef HEDDLE_TARGET_HEDDLE_H
#define HEDDLE_TARGET_HEDDLE_H

#include "compiler/target/CodeGen.h"
#include "compiler/target/MCTargetDesc/HeddleMCTargetDesc.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"

namespace llvm {

class HeddleTargetMachine;

} // namespace llvm

namespace heddle {

using namespace llvm;

FunctionPass *createISelDag(HeddleTargetMachine &TM);
FunctionPass *createFoldOperands();
FunctionPass *createBlockLayout();
FunctionPass *createBranchRelaxation();
FunctionPass *createResourceUsage();
void prepareIfLarge(Function &F);

/// These make the passes known by name to -mllvm's -stop-after and -print-after.
void registerISelDag();
void registerFoldOperands();
void registerBlockLayout();
void registerBranchRelaxation();
void registerResourceUsage();
void registerAsmPrinter();

inline void registerPass(StringRef Argument, StringRef Name, const void *ID) {
    PassRegistry::getPassRegistry()->registerPass(
        *new PassInfo(Name, Argument, ID, nullptr, false, false), /*ShouldFree=*/true);
}

} // namespace heddle

#endif
