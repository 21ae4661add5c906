#include "compiler/target/HeddleRegisterInfo.h"
#include "compiler/target/HeddleMachineFunctionInfo.h"
#include "compiler/target/HeddleSubtarget.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

#define GET_REGINFO_TARGET_DESC
#include "HeddleGen-register-info.inc"

using namespace heddle;

const MCPhysReg *HeddleRegisterInfo::getCalleeSavedRegs(const MachineFunction *) const {
    static const MCPhysReg None[] = {0};
    return None;
}

BitVector HeddleRegisterInfo::getReservedRegs(const MachineFunction &MF) const {
    const auto &Subtarget = MF.getSubtarget<HeddleSubtarget>();
    BitVector Reserved(getNumRegs());
    Reserved.set(Heddle::R0 + Subtarget.getNumRegisters(), Heddle::R0 + WideRegisters);
    Reserved[FrameRegister] = Subtarget.hasFrameRegister();
    return Reserved;
}

bool HeddleRegisterInfo::eliminateFrameIndex(MachineBasicBlock::iterator MI, int, unsigned Operand,
                                             RegScavenger *) const {
    MachineBasicBlock &MBB = *MI->getParent();
    MachineFunction &MF = *MBB.getParent();
    const HeddleInstrInfo &TII = instructionsOf(MF);
    int64_t At = infoOf(MF).getSlotOffset(MF.getFrameInfo(), MI->getOperand(Operand).getIndex());
    if (MI->getOpcode() == Heddle::FRAME_ADDRESS) {
        MI->setDesc(TII.get(Heddle::CONSTANT));
        MI->getOperand(Operand).ChangeToImmediate(int32_t(HD_WINDOW_PRIVATE + At));
        return false;
    }
    MachineOperand &Base = MI->getOperand(Operand), &Offset = MI->getOperand(Operand + 1);
    At += Offset.getImm();
    infoOf(MF).setUsesFrameRegister();
    // Without the register this attempt is thrown away, but it has to stay well formed.
    bool IsUndef = !MF.getSubtarget<HeddleSubtarget>().hasFrameRegister();
    Base.ChangeToRegister(FrameRegister, false, false, false, false, IsUndef);
    if (isImm14(At)) {
        Offset.setImm(At);
        return false;
    }
    // Too far. A load can borrow its result; a store moves the frame register and puts it back.
    Register Near = MI->mayStore() ? Register(FrameRegister) : MI->getOperand(0).getReg();
    int64_t Low = At & maskTrailingOnes<uint32_t>(HD_FIELD_IMM20_LOW);
    TII.loadConstant(MBB, MI, MI->getDebugLoc(), Near, HD_WINDOW_PRIVATE + At - Low);
    Base.setReg(Near);
    Offset.setImm(Low);
    if (MI->mayStore())
        TII.loadConstant(MBB, std::next(MI), MI->getDebugLoc(), Near, HD_WINDOW_PRIVATE);
    return false;
}
