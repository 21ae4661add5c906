#include "compiler/target/HeddleFrameLowering.h"
#include "compiler/target/HeddleMachineFunctionInfo.h"
#include "compiler/target/HeddleSubtarget.h"

using namespace heddle;

void HeddleFrameLowering::emitPrologue(MachineFunction &MF, MachineBasicBlock &MBB) const {
    if (MF.getSubtarget<HeddleSubtarget>().hasFrameRegister() && infoOf(MF).isEntryFunction())
        instructionsOf(MF).loadConstant(MBB, MBB.begin(), {}, FrameRegister, HD_WINDOW_PRIVATE);
}

StackOffset HeddleFrameLowering::getFrameIndexReference(const MachineFunction &MF, int Slot,
                                                        Register &Base) const {
    Base = FrameRegister;
    return StackOffset::getFixed(
        infoOf(const_cast<MachineFunction &>(MF)).getSlotOffset(MF.getFrameInfo(), Slot));
}
