#include "compiler/target/HeddleInstrInfo.h"
#include "compiler/target/HeddleSubtarget.h"
#include "llvm/CodeGen/MachineBranchProbabilityInfo.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

#define GET_INSTRINFO_CTOR_DTOR
#include "HeddleGen-instr-info.inc"

using namespace heddle;
using namespace llvm::Heddle;

using OpcodePair = std::pair<unsigned, unsigned>;

static std::optional<unsigned> partner(ArrayRef<OpcodePair> Pairs, unsigned Opcode) {
    for (auto [First, Second] : Pairs)
        if (Opcode == First || Opcode == Second)
            return Opcode == First ? Second : First;
    return std::nullopt;
}

std::optional<unsigned> heddle::swappedOpcode(unsigned Opcode) {
    static const unsigned Symmetric[] = {ADD,  AND,  OR,   XOR,  MUL,    MULHU,  MIN,     MAX,
                                         MINU, MAXU, SEQ,  SNE,  MAD,    BEQ,    BNE,     FADD,
                                         FMUL, FMA,  FMS,  FNMA, FOEQ,   FONE,   FORD,    FUNO,
                                         FUEQ, FUNE, FMIN, FMAX, DOT_UU, DOT_SS, DOTA_UU, DOTA_SS};
    static const OpcodePair Pairs[] = {
        {SUB, RSUB},  {SLT, SGT},    {SLE, SGE},       {SLTU, SGTU},
        {SLEU, SGEU}, {BLT, BGT},    {BLE, BGE},       {BLTU, BGTU},
        {BLEU, BGEU}, {FOLT, FOGT},  {FOLE, FOGE},     {FULT, FUGT},
        {FULE, FUGE}, {FSUB, FRSUB}, {DOT_US, DOT_SU}, {DOTA_US, DOTA_SU}};
    return is_contained(Symmetric, Opcode) ? Opcode : partner(Pairs, Opcode);
}

std::optional<unsigned> heddle::oppositeOpcode(unsigned Opcode) {
    static const OpcodePair Pairs[] = {
        {SLT, SGE},   {SLE, SGT},   {SLTU, SGEU}, {SLEU, SGTU}, {SEQ, SNE},   {BLT, BGE},
        {BLE, BGT},   {BLTU, BGEU}, {BLEU, BGTU}, {BEQ, BNE},   {FOEQ, FUNE}, {FOGT, FULE},
        {FOGE, FULT}, {FOLT, FUGE}, {FOLE, FUGT}, {FONE, FUEQ}, {FORD, FUNO}};
    return partner(Pairs, Opcode);
}

bool heddle::fitsOneInstruction(int32_t Value) {
    return isInt<HD_FIELD_IMM20_BITS>(Value) || Value % (1 << HD_FIELD_IMM20_LOW) == 0;
}

void HeddleInstrInfo::loadConstant(MachineBasicBlock &MBB, MachineBasicBlock::iterator At,
                                   const DebugLoc &DL, Register To, int32_t Value) const {
    if (isInt<HD_FIELD_IMM20_BITS>(Value)) {
        BuildMI(MBB, At, DL, get(LI), To).addImm(Value);
        return;
    }
    BuildMI(MBB, At, DL, get(LUI), To).addImm(Value >> HD_FIELD_IMM20_LOW);
    if (uint32_t Low = Value & maskTrailingOnes<uint32_t>(HD_FIELD_IMM20_LOW))
        BuildMI(MBB, At, DL, get(ORI), To).addReg(To).addImm(Low);
}

// Sinking past a branch that is hardly ever taken saves nothing, and costs a jump over its other
// side.
bool HeddleInstrInfo::shouldSink(const MachineInstr &MI) const {
    const MachineBasicBlock *MBB = MI.getParent();
    return MBB->succ_size() != 2 || none_of(MBB->successors(), [&](const MachineBasicBlock *Next) {
               return MachineBranchProbabilityInfo().getEdgeProbability(MBB, Next) <
                      BranchProbability(1, 1000);
           });
}

bool HeddleInstrInfo::expandPostRAPseudo(MachineInstr &MI) const {
    if (MI.getOpcode() != CONSTANT)
        return false;
    loadConstant(*MI.getParent(), MI, MI.getDebugLoc(), MI.getOperand(0).getReg(),
                 MI.getOperand(1).getImm());
    MI.eraseFromParent();
    return true;
}

void HeddleInstrInfo::copyPhysReg(MachineBasicBlock &MBB, MachineBasicBlock::iterator At,
                                  const DebugLoc &DL, MCRegister To, MCRegister From,
                                  bool Kill) const {
    BuildMI(MBB, At, DL, get(MOV), To).addReg(From, getKillRegState(Kill));
}

static void addSlot(const MachineInstrBuilder &Access, int Slot, MachineMemOperand::Flags Flags) {
    MachineFunction &MF = *Access->getMF();
    Access.addFrameIndex(Slot).addImm(0).addMemOperand(MF.getMachineMemOperand(
        MachinePointerInfo::getFixedStack(MF, Slot), Flags, WordBytes, Align(WordBytes)));
}

void HeddleInstrInfo::storeRegToStackSlot(MachineBasicBlock &MBB, MachineBasicBlock::iterator At,
                                          Register From, bool Kill, int Slot,
                                          const TargetRegisterClass *, const TargetRegisterInfo *,
                                          Register) const {
    addSlot(BuildMI(MBB, At, DebugLoc(), get(STW)).addReg(From, getKillRegState(Kill)), Slot,
            MachineMemOperand::MOStore);
}

void HeddleInstrInfo::loadRegFromStackSlot(MachineBasicBlock &MBB, MachineBasicBlock::iterator At,
                                           Register To, int Slot, const TargetRegisterClass *,
                                           const TargetRegisterInfo *, Register) const {
    addSlot(BuildMI(MBB, At, DebugLoc(), get(LDW), To), Slot, MachineMemOperand::MOLoad);
}

static Register accessesSlot(const MachineInstr &MI, unsigned Opcode, int &Slot) {
    if (MI.getOpcode() != Opcode || !MI.getOperand(1).isFI() || MI.getOperand(2).getImm())
        return {};
    Slot = MI.getOperand(1).getIndex();
    return MI.getOperand(0).getReg();
}

Register HeddleInstrInfo::isLoadFromStackSlot(const MachineInstr &MI, int &Slot) const {
    return accessesSlot(MI, LDW, Slot);
}

Register HeddleInstrInfo::isStoreToStackSlot(const MachineInstr &MI, int &Slot) const {
    return accessesSlot(MI, STW, Slot);
}

// A condition is the branch's opcode, ra and b.
bool HeddleInstrInfo::analyzeBranch(MachineBasicBlock &MBB, MachineBasicBlock *&Taken,
                                    MachineBasicBlock *&NotTaken,
                                    SmallVectorImpl<MachineOperand> &Condition, bool) const {
    Taken = NotTaken = nullptr;
    auto MI = MBB.getFirstTerminator();
    if (MI != MBB.end() && MI->isConditionalBranch()) {
        Condition.append(
            {MachineOperand::CreateImm(MI->getOpcode()), MI->getOperand(0), MI->getOperand(1)});
        Taken = getBranchDestBlock(*MI++);
    }
    if (MI != MBB.end() && MI->isUnconditionalBranch())
        (Taken ? NotTaken : Taken) = getBranchDestBlock(*MI++);
    return MI != MBB.end();
}

unsigned HeddleInstrInfo::insertBranch(MachineBasicBlock &MBB, MachineBasicBlock *Taken,
                                       MachineBasicBlock *NotTaken,
                                       ArrayRef<MachineOperand> Condition, const DebugLoc &DL,
                                       int *BytesAdded) const {
    if (Condition.empty())
        BuildMI(&MBB, DL, get(JMP)).addMBB(Taken);
    else
        BuildMI(&MBB, DL, get(Condition[0].getImm())).add(Condition.drop_front()).addMBB(Taken);
    if (NotTaken)
        BuildMI(&MBB, DL, get(JMP)).addMBB(NotTaken);
    unsigned Count = NotTaken ? 2 : 1;
    if (BytesAdded)
        *BytesAdded = Count * WordBytes;
    return Count;
}

unsigned HeddleInstrInfo::removeBranch(MachineBasicBlock &MBB, int *BytesRemoved) const {
    unsigned Count = 0;
    for (; !MBB.empty() && MBB.back().isBranch(); ++Count)
        MBB.back().eraseFromParent();
    if (BytesRemoved)
        *BytesRemoved = Count * WordBytes;
    return Count;
}

bool HeddleInstrInfo::reverseBranchCondition(SmallVectorImpl<MachineOperand> &Condition) const {
    Condition[0].setImm(*oppositeOpcode(Condition[0].getImm()));
    return false;
}

MachineBasicBlock *HeddleInstrInfo::getBranchDestBlock(const MachineInstr &MI) const {
    return MI.getOperand(MI.getNumExplicitOperands() - 1).getMBB();
}

unsigned HeddleInstrInfo::getInstSizeInBytes(const MachineInstr &MI) const {
    return MI.isMetaInstruction() ? 0 : WordBytes;
}
