#include "compiler/target/HeddleMachineFunctionInfo.h"
#include "compiler/Limits.h"
#include "hw/abi/check.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace heddle;

void HeddleMachineFunctionInfo::joinKernel(HeddleKernelInfo &Info) {
    KernelInfo = &Info;
    if (Info.K.Checks)
        FrameStart = sizeof(hd_check_state);
    for (const Instruction &I : instructions(F))
        if (const auto *Call = dyn_cast<CallInst>(&I))
            FrameStart = std::max(FrameStart, Info.Functions[Call->getCalledFunction()].FrameEnd);
    FrameEnd = FrameStart;
}

// From a .ll file, the outermost function may be an ordinary one.
bool HeddleMachineFunctionInfo::isEntryFunction() const {
    return F.getName() == KernelInfo->K.Name && F.arg_empty() && F.getReturnType()->isVoidTy();
}

uint32_t HeddleMachineFunctionInfo::getSlotOffset(const MachineFrameInfo &Frame, int Slot) {
    if (Frame.isFixedObjectIndex(Slot))
        return Frame.getObjectOffset(Slot);
    auto [Entry, IsNew] = SlotOffsets.try_emplace(Slot);
    if (IsNew) {
        uint64_t Start = alignTo(FrameEnd, Frame.getObjectAlign(Slot));
        uint64_t End = alignTo(Start + Frame.getObjectSize(Slot), WordBytes);
        if (End > limits::VariableBytes)
            failAt(F, "kernel '" + KernelInfo->K.Name + "' needs " + Twine(End) +
                          " bytes of private memory, past the limit of " +
                          Twine(limits::VariableBytes) + "; keep large arrays in a global buffer");
        Entry->second = Start;
        FrameEnd = End;
    }
    return Entry->second;
}
