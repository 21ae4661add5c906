// Copies, spills and branches, as LLVM's passes ask for them.
#ifndef HEDDLE_TARGET_HEDDLEINSTRINFO_H
#define HEDDLE_TARGET_HEDDLEINSTRINFO_H

#include "compiler/target/HeddleRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

#define GET_INSTRINFO_HEADER
#include "HeddleGen-instr-info.inc"

namespace heddle {

/// The opcode that gives the same result with ra and b exchanged.
std::optional<unsigned> swappedOpcode(unsigned Opcode);
/// The comparison or branch with the opposite condition.
std::optional<unsigned> oppositeOpcode(unsigned Opcode);
/// Whether li or lui alone gives this value.
bool fitsOneInstruction(int32_t Value);

} // namespace heddle

namespace llvm {

struct HeddleInstrInfo : HeddleGenInstrInfo {
    void loadConstant(MachineBasicBlock &MBB, MachineBasicBlock::iterator At, const DebugLoc &DL,
                      Register To, int32_t Value) const;
    bool shouldSink(const MachineInstr &MI) const override;
    bool expandPostRAPseudo(MachineInstr &MI) const override;
    void copyPhysReg(MachineBasicBlock &MBB, MachineBasicBlock::iterator At, const DebugLoc &DL,
                     MCRegister To, MCRegister From, bool Kill) const override;

    void storeRegToStackSlot(MachineBasicBlock &MBB, MachineBasicBlock::iterator At, Register From,
                             bool Kill, int Slot, const TargetRegisterClass *,
                             const TargetRegisterInfo *, Register) const override;
    void loadRegFromStackSlot(MachineBasicBlock &MBB, MachineBasicBlock::iterator At, Register To,
                              int Slot, const TargetRegisterClass *, const TargetRegisterInfo *,
                              Register) const override;
    Register isLoadFromStackSlot(const MachineInstr &MI, int &Slot) const override;
    Register isStoreToStackSlot(const MachineInstr &MI, int &Slot) const override;

    bool analyzeBranch(MachineBasicBlock &MBB, MachineBasicBlock *&Taken,
                       MachineBasicBlock *&NotTaken, SmallVectorImpl<MachineOperand> &Condition,
                       bool) const override;
    unsigned insertBranch(MachineBasicBlock &MBB, MachineBasicBlock *Taken,
                          MachineBasicBlock *NotTaken, ArrayRef<MachineOperand> Condition,
                          const DebugLoc &DL, int *BytesAdded = nullptr) const override;
    unsigned removeBranch(MachineBasicBlock &MBB, int *BytesRemoved) const override;
    bool reverseBranchCondition(SmallVectorImpl<MachineOperand> &Condition) const override;
    MachineBasicBlock *getBranchDestBlock(const MachineInstr &MI) const override;
    unsigned getInstSizeInBytes(const MachineInstr &MI) const override;
};

} // namespace llvm

#endif
