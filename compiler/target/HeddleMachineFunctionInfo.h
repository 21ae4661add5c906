// The target's state for one function: its frame, and the kernel that it is part of.
#ifndef HEDDLE_TARGET_HEDDLEMACHINEFUNCTIONINFO_H
#define HEDDLE_TARGET_HEDDLEMACHINEFUNCTIONINFO_H

#include "compiler/target/HeddleKernelInfo.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace heddle {

class HeddleMachineFunctionInfo : public MachineFunctionInfo {
  public:
    HeddleMachineFunctionInfo(const Function &F, const TargetSubtargetInfo *) : F(F) {}

    /// Starts the frame above those of the callees. Instruction selection calls this first.
    void joinKernel(HeddleKernelInfo &Info);
    HeddleKernelInfo &getKernelInfo() const {
        return *KernelInfo;
    }
    /// Whether a launch starts here, so that the function exits and does not return.
    bool isEntryFunction() const;

    /// These are offsets in private memory.
    uint32_t getFrameStart() const {
        return FrameStart;
    }
    uint32_t getFrameEnd() const {
        return FrameEnd;
    }
    /// A stack object is placed when it is first asked for.
    uint32_t getSlotOffset(const MachineFrameInfo &Frame, int Slot);
    /// Arguments that fit no register come first in the frame.
    void addArgumentWord() {
        FrameEnd += WordBytes;
    }

    bool usesFrameRegister() const {
        return UsesFrameRegister;
    }
    void setUsesFrameRegister() {
        UsesFrameRegister = true;
    }

  private:
    const Function &F;
    HeddleKernelInfo *KernelInfo = nullptr;
    uint32_t FrameStart = 0, FrameEnd = 0;
    DenseMap<int, uint32_t> SlotOffsets;
    bool UsesFrameRegister = false;
};

inline HeddleMachineFunctionInfo &infoOf(MachineFunction &MF) {
    return *MF.getInfo<HeddleMachineFunctionInfo>();
}

} // namespace heddle

#endif
