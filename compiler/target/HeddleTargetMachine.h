// The target as LLVM sees it. It holds nothing of the kernel that it compiles.
#ifndef HEDDLE_TARGET_HEDDLETARGETMACHINE_H
#define HEDDLE_TARGET_HEDDLETARGETMACHINE_H

#include "compiler/target/HeddleSubtarget.h"
#include "llvm/Target/TargetLoweringObjectFile.h"

namespace llvm {

class HeddleTargetMachine : public LLVMTargetMachine {
  public:
    /// CodeGenOptLevel::Less is for a kernel that has a large function. Version 0 of DWARF is none.
    HeddleTargetMachine(StringRef Features, CodeGenOptLevel Level, unsigned DwarfVersion = 0);

    const HeddleSubtarget *getSubtargetImpl(const Function &) const override {
        return &Subtarget;
    }
    TargetLoweringObjectFile *getObjFileLowering() const override {
        return Sections.get();
    }
    TargetPassConfig *createPassConfig(PassManagerBase &PM) override;
    TargetTransformInfo getTargetTransformInfo(const Function &F) const override;
    MachineFunctionInfo *createMachineFunctionInfo(BumpPtrAllocator &Allocator, const Function &F,
                                                   const TargetSubtargetInfo *) const override;
    bool isNoopAddrSpaceCast(unsigned, unsigned) const override {
        return true;
    }

  private:
    std::unique_ptr<TargetLoweringObjectFile> Sections;
    HeddleSubtarget Subtarget;
};

} // namespace llvm

#endif
