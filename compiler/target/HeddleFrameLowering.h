// Frames never move, so there is no prologue but the kernel's.
#ifndef HEDDLE_TARGET_HEDDLEFRAMELOWERING_H
#define HEDDLE_TARGET_HEDDLEFRAMELOWERING_H

#include "compiler/target/Heddle.h"
#include "llvm/CodeGen/TargetFrameLowering.h"

namespace llvm {

class HeddleFrameLowering : public TargetFrameLowering {
  public:
    HeddleFrameLowering() : TargetFrameLowering(StackGrowsUp, Align(heddle::WordBytes), 0) {}
    void emitPrologue(MachineFunction &MF, MachineBasicBlock &MBB) const override;
    void emitEpilogue(MachineFunction &, MachineBasicBlock &) const override {}
    /// Only debug information asks.
    StackOffset getFrameIndexReference(const MachineFunction &MF, int Slot,
                                       Register &Base) const override;
    bool hasFP(const MachineFunction &) const override {
        return false;
    }
};

} // namespace llvm

#endif
