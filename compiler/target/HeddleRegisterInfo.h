// The registers and their roles.
#ifndef HEDDLE_TARGET_HEDDLEREGISTERINFO_H
#define HEDDLE_TARGET_HEDDLEREGISTERINFO_H

#include "compiler/target/Heddle.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

#define GET_REGINFO_HEADER
#include "HeddleGen-register-info.inc"

namespace heddle {

/// Arguments and results start at r0. Further arguments start the callee's frame.
constexpr unsigned ArgumentRegisters = 16;
constexpr MCRegister LinkRegister = Heddle::R30;
/// Holds the address of private memory, in a kernel that has frames.
constexpr MCRegister FrameRegister = Heddle::R31;

} // namespace heddle

// TableGen's code expects the target's classes in LLVM's namespace.
namespace llvm {

struct HeddleRegisterInfo : HeddleGenRegisterInfo {
    HeddleRegisterInfo() : HeddleGenRegisterInfo(heddle::LinkRegister) {}
    const MCPhysReg *getCalleeSavedRegs(const MachineFunction *) const override;
    BitVector getReservedRegs(const MachineFunction &MF) const override;
    Register getFrameRegister(const MachineFunction &) const override {
        return heddle::FrameRegister;
    }
    bool eliminateFrameIndex(MachineBasicBlock::iterator MI, int, unsigned Operand,
                             RegScavenger *) const override;
};

} // namespace llvm

#endif
