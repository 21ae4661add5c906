// The classes that make up the LLVM target.
//
// OpenCL has no recursion and a kernel is compiled whole, callees first. That makes calls cheap:
//   - Every frame has a fixed place in private memory, above the frames of its callees.
//   - No register is saved by the callee. A caller knows which ones each callee changes.
#ifndef HEDDLE_TARGET_TARGET_H
#define HEDDLE_TARGET_TARGET_H

#include "compiler/mc/Encoding.h"
#include "compiler/target/CodeGen.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/SelectionDAGTargetInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include <map>

#define GET_REGINFO_HEADER
#include "HeddleGen-register-info.inc"
#define GET_INSTRINFO_HEADER
#include "HeddleGen-instr-info.inc"
#define GET_SUBTARGETINFO_HEADER
#include "HeddleGen-subtarget.inc"

namespace llvm::HeddleISD {
enum NodeType : unsigned {
    Bank = ISD::BUILTIN_OP_END,
    LocalId,
    MulHighSignedUnsigned,
    Barrier,
    Print,
    PrintEnd,
    Call,
    Return,
    Exit,
};
} // namespace llvm::HeddleISD

namespace heddle {

using namespace llvm;

/// Arguments and results start at r0. Further arguments start the callee's frame.
constexpr unsigned ArgumentRegisters = 16;
constexpr MCRegister LinkRegister = Heddle::R30;
/// Holds the address of private memory, in a kernel that has frames.
constexpr MCRegister FrameRegister = Heddle::R31;

struct FunctionState {
    uint32_t FrameStart = 0, FrameEnd = 0;
    DenseMap<int, uint32_t> SlotOffsets;
    std::array<uint32_t, divideCeil(unsigned(Heddle::NUM_TARGET_REGS), 32u)> PreservedRegisters{};
};

/// One attempt to compile a kernel.
struct KernelState {
    Kernel K;
    Machine Target{NarrowRegisters, true};
    bool HasLargeFunction = false;
    bool HasFrameRegister = false, NeedsFrameRegister = false;
    std::map<const Function *, FunctionState> Functions;
    /// Estimates of the instructions that run, and of the spills and reloads among them.
    double Work = 0, SpillWork = 0;

    static KernelState &of(const MachineFunction &MF);
    bool isKernel(const Function &F) const {
        return F.getName() == K.Name;
    }

    /// The bank's word for a literal, unless it is new and only `KeepFree` words are left.
    std::optional<unsigned> literalWord(uint32_t Value, bool IsAddress, unsigned KeepFree = 0);
    const hd_binary_literal *literalAt(unsigned Word) const;

    /// Where a stack object is in private memory. It is placed when first asked for.
    uint32_t slotOffset(const MachineFunction &MF, int Slot);
};

/// The opcode that gives the same result with ra and b exchanged.
std::optional<unsigned> swappedOpcode(unsigned Opcode);
/// The comparison or branch with the opposite condition.
std::optional<unsigned> oppositeOpcode(unsigned Opcode);
/// Whether li or lui alone gives this value.
bool fitsOneInstruction(int32_t Value);

} // namespace heddle

// TableGen's code expects these classes in LLVM's namespace.
namespace llvm {

using heddle::KernelState;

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

class HeddleFrameLowering : public TargetFrameLowering {
  public:
    HeddleFrameLowering() : TargetFrameLowering(StackGrowsUp, Align(heddle::WordBytes), 0) {}
    void emitPrologue(MachineFunction &MF, MachineBasicBlock &MBB) const override;
    void emitEpilogue(MachineFunction &, MachineBasicBlock &) const override {}
    bool hasFP(const MachineFunction &) const override {
        return false;
    }
};

struct HeddleInstrInfo : HeddleGenInstrInfo {
    void loadConstant(MachineBasicBlock &MBB, MachineBasicBlock::iterator At, const DebugLoc &DL,
                      Register To, int32_t Value) const;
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

class HeddleSubtarget;

class HeddleTargetLowering : public TargetLowering {
  public:
    HeddleTargetLowering(const TargetMachine &TM, const HeddleSubtarget &ST);

    SDValue LowerOperation(SDValue Op, SelectionDAG &DAG) const override;
    bool isLegalAddressingMode(const DataLayout &, const AddrMode &Mode, Type *Accessed, unsigned,
                               Instruction *) const override;
    EVT getSetCCResultType(const DataLayout &, LLVMContext &, EVT Type) const override {
        return Type.isVector() ? Type.changeVectorElementTypeToInteger() : MVT::i32;
    }
    bool isOffsetFoldingLegal(const GlobalAddressSDNode *) const override {
        return false;
    }
    bool isFPImmLegal(const APFloat &, EVT, bool) const override {
        return true;
    }
    bool isFMAFasterThanFMulAndFAdd(const MachineFunction &, EVT) const override {
        return true;
    }
    bool isTruncateFree(Type *From, Type *To) const override {
        return From->isIntegerTy(64) && To->isIntegerTy(32);
    }
    bool isCheapToSpeculateCtlz(Type *) const override {
        return true;
    }
    bool isCheapToSpeculateCttz(Type *) const override {
        return true;
    }
    bool areJTsAllowed(const Function *) const override {
        return false;
    }
    bool shouldNormalizeToSelectSequence(LLVMContext &, EVT) const override {
        return true;
    }
    bool shouldConvertConstantLoadToIntImm(const APInt &, Type *) const override {
        return true;
    }

    SDValue LowerFormalArguments(SDValue Chain, CallingConv::ID, bool,
                                 const SmallVectorImpl<ISD::InputArg> &Ins, const SDLoc &DL,
                                 SelectionDAG &DAG,
                                 SmallVectorImpl<SDValue> &Values) const override;
    SDValue LowerCall(CallLoweringInfo &Call, SmallVectorImpl<SDValue> &Results) const override;
    bool CanLowerReturn(CallingConv::ID, MachineFunction &, bool,
                        const SmallVectorImpl<ISD::OutputArg> &Outs, LLVMContext &) const override {
        return Outs.size() <= heddle::ArgumentRegisters;
    }
    SDValue LowerReturn(SDValue Chain, CallingConv::ID, bool,
                        const SmallVectorImpl<ISD::OutputArg> &,
                        const SmallVectorImpl<SDValue> &Values, const SDLoc &DL,
                        SelectionDAG &DAG) const override;
};

class HeddleSubtarget : public HeddleGenSubtargetInfo {
  public:
    HeddleSubtarget(const TargetMachine &TM, StringRef Features);
    void ParseSubtargetFeatures(StringRef CPU, StringRef TuneCPU, StringRef Features);

    bool hasFPU() const {
        return hasFeature(Heddle::FeatureFPU);
    }
    const HeddleInstrInfo *getInstrInfo() const override {
        return &Instructions;
    }
    const HeddleRegisterInfo *getRegisterInfo() const override {
        return &Registers;
    }
    const HeddleFrameLowering *getFrameLowering() const override {
        return &Frames;
    }
    const HeddleTargetLowering *getTargetLowering() const override {
        return &Lowering;
    }
    const SelectionDAGTargetInfo *getSelectionDAGInfo() const override {
        return &DAGInfo;
    }

  private:
    bool HasFPU = false, IsWide = false;
    HeddleInstrInfo Instructions;
    HeddleRegisterInfo Registers;
    HeddleFrameLowering Frames;
    HeddleTargetLowering Lowering;
    SelectionDAGTargetInfo DAGInfo;
};

class HeddleTargetMachine : public LLVMTargetMachine {
  public:
    explicit HeddleTargetMachine(KernelState &State);

    const HeddleSubtarget *getSubtargetImpl(const Function &) const override {
        return &Subtarget;
    }
    TargetLoweringObjectFile *getObjFileLowering() const override {
        return Sections.get();
    }
    TargetPassConfig *createPassConfig(PassManagerBase &PM) override;
    TargetTransformInfo getTargetTransformInfo(const Function &F) const override;
    bool isNoopAddrSpaceCast(unsigned, unsigned) const override {
        return true;
    }

    KernelState &State;

  private:
    std::unique_ptr<TargetLoweringObjectFile> Sections;
    HeddleSubtarget Subtarget;
};

} // namespace llvm

namespace heddle {

inline const HeddleInstrInfo &instructionsOf(const MachineFunction &MF) {
    return *MF.getSubtarget<HeddleSubtarget>().getInstrInfo();
}

FunctionPass *createInstructionSelector(HeddleTargetMachine &TM);
FunctionPass *createFoldOperands();
FunctionPass *createBlockLayout();
FunctionPass *createBranchRelaxation();
void prepareIfLarge(Function &F);
void registerAsmPrinter();

} // namespace heddle

#endif
