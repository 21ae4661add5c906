// Registers and private memory. Frames never move, so there is no prologue but the kernel's.
#include "compiler/Limits.h"
#include "compiler/target/Target.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

#define GET_REGINFO_TARGET_DESC
#include "HeddleGen-register-info.inc"

using namespace heddle;

uint32_t KernelState::slotOffset(const MachineFunction &MF, int Slot) {
    const MachineFrameInfo &Frame = MF.getFrameInfo();
    if (Frame.isFixedObjectIndex(Slot))
        return Frame.getObjectOffset(Slot);
    FunctionState &State = Functions[&MF.getFunction()];
    auto [Entry, IsNew] = State.SlotOffsets.try_emplace(Slot);
    if (IsNew) {
        uint64_t Start = alignTo(State.FrameEnd, Frame.getObjectAlign(Slot));
        uint64_t End = alignTo(Start + Frame.getObjectSize(Slot), WordBytes);
        if (End > limits::VariableBytes)
            failAt(MF.getFunction(), "kernel '" + K.Name + "' needs " + Twine(End) +
                                         " bytes of private memory, past the limit of " +
                                         Twine(limits::VariableBytes) +
                                         "; keep large arrays in a global buffer");
        Entry->second = Start;
        State.FrameEnd = End;
    }
    return Entry->second;
}

const MCPhysReg *HeddleRegisterInfo::getCalleeSavedRegs(const MachineFunction *) const {
    static const MCPhysReg None[] = {0};
    return None;
}

BitVector HeddleRegisterInfo::getReservedRegs(const MachineFunction &MF) const {
    const KernelState &State = KernelState::of(MF);
    BitVector Reserved(getNumRegs());
    Reserved.set(Heddle::R0 + State.Target.Registers, Heddle::R0 + WideRegisters);
    Reserved[FrameRegister] = State.HasFrameRegister;
    return Reserved;
}

void HeddleFrameLowering::emitPrologue(MachineFunction &MF, MachineBasicBlock &MBB) const {
    const KernelState &State = KernelState::of(MF);
    if (State.HasFrameRegister && State.isKernel(MF.getFunction()))
        instructionsOf(MF).loadConstant(MBB, MBB.begin(), {}, FrameRegister, HD_WINDOW_PRIVATE);
}

bool HeddleRegisterInfo::eliminateFrameIndex(MachineBasicBlock::iterator MI, int, unsigned Operand,
                                             RegScavenger *) const {
    MachineBasicBlock &MBB = *MI->getParent();
    MachineFunction &MF = *MBB.getParent();
    KernelState &State = KernelState::of(MF);
    MachineOperand &Base = MI->getOperand(Operand), &Offset = MI->getOperand(Operand + 1);
    int64_t At = State.slotOffset(MF, Base.getIndex()) + Offset.getImm();
    State.NeedsFrameRegister = true;
    // Without the register this attempt is thrown away, but it has to stay well formed.
    Base.ChangeToRegister(FrameRegister, false, false, false, false, !State.HasFrameRegister);
    if (isImm14(At)) {
        Offset.setImm(At);
        return false;
    }
    // Too far. A load can borrow its result; a store moves the frame register and puts it back.
    const HeddleInstrInfo &TII = instructionsOf(MF);
    Register Near = MI->mayStore() ? Register(FrameRegister) : MI->getOperand(0).getReg();
    int64_t Low = At & maskTrailingOnes<uint32_t>(HD_FIELD_IMM20_LOW);
    TII.loadConstant(MBB, MI, MI->getDebugLoc(), Near, HD_WINDOW_PRIVATE + At - Low);
    Base.setReg(Near);
    Offset.setImm(Low);
    if (MI->mayStore())
        TII.loadConstant(MBB, std::next(MI), MI->getDebugLoc(), Near, HD_WINDOW_PRIVATE);
    return false;
}
