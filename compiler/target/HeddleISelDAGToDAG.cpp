// The part of instruction selection that HeddleInstrInfo.td cannot express.
#include "compiler/target/HeddleMachineFunctionInfo.h"
#include "compiler/target/HeddleTargetMachine.h"
#include "llvm/CodeGen/SelectionDAGISel.h"

using namespace heddle;

#define DEBUG_TYPE "heddle-isel"

namespace {

class HeddleDAGToDAGISel : public SelectionDAGISel {
  public:
    using SelectionDAGISel::SelectionDAGISel;

    bool runOnMachineFunction(MachineFunction &Function) override {
        Subtarget = &Function.getSubtarget<HeddleSubtarget>();
        return SelectionDAGISel::runOnMachineFunction(Function);
    }

    void Select(SDNode *N) override {
        if (N->isMachineOpcode())
            N->setNodeId(-1);
        else if (N->getOpcode() == ISD::FrameIndex)
            CurDAG->SelectNodeTo(N, Heddle::FRAME_ADDRESS, MVT::i32, slotOperand(SDValue(N, 0)));
        else if (N->getOpcode() == ISD::GlobalAddress)
            selectGlobal(cast<GlobalAddressSDNode>(N));
        else if (is_contained(
                     {ISD::INTRINSIC_WO_CHAIN, ISD::INTRINSIC_W_CHAIN, ISD::INTRINSIC_VOID},
                     N->getOpcode()))
            refuseIntrinsic(N);
        else
            SelectCode(N);
    }

  private:
    // LLVM leaves these to the target, and no pattern selects any.
    [[noreturn]] void refuseIntrinsic(SDNode *N) const {
        unsigned Id = N->getConstantOperandVal(N->getOpcode() == ISD::INTRINSIC_WO_CHAIN ? 0 : 1);
        failAsMissing(placeOf(MF->getFunction(), N->getDebugLoc()), Intrinsic::getBaseName(Id));
    }

    SDValue immediate(int32_t Value, SDNode *For) {
        return CurDAG->getTargetConstant(Value, SDLoc(For), MVT::i32);
    }

    SDValue slotOperand(SDValue Base) {
        if (Base.getOpcode() != ISD::FrameIndex)
            return Base;
        return CurDAG->getTargetFrameIndex(cast<FrameIndexSDNode>(Base)->getIndex(), MVT::i32);
    }

    // Addresses stay opaque until now, so that constant offsets fold into accesses and not into
    // them.
    void selectGlobal(GlobalAddressSDNode *N) {
        if (std::optional<ConstantRange> Place = N->getGlobal()->getAbsoluteSymbolRange()) {
            SDValue Address = immediate(Place->getLower().getZExtValue(), N);
            CurDAG->SelectNodeTo(N, Heddle::CONSTANT, MVT::i32, Address);
        } else {
            unsigned Word = *infoOf(*MF).getKernelInfo().literalWord(0, /*IsAddress=*/true);
            CurDAG->SelectNodeTo(N, Heddle::MOV, MVT::i32, immediate(bankOperand(Word), N));
        }
    }

    bool selectAddress(SDValue Address, SDValue &Base, SDValue &Offset) {
        int64_t Bytes = 0;
        while (CurDAG->isBaseWithConstantOffset(Address)) {
            int64_t Sum = Bytes + cast<ConstantSDNode>(Address.getOperand(1))->getSExtValue();
            if (!isImm14(Sum))
                break;
            Bytes = Sum;
            Address = Address.getOperand(0);
        }
        Base = slotOperand(Address);
        Offset = immediate(Bytes, Address.getNode());
        return true;
    }

    // Shifts look only at the low five bits, so a mask that keeps those does nothing.
    bool selectShiftAmount(SDValue N, SDValue &Amount) {
        Amount = N;
        if (N.getOpcode() == ISD::AND && isa<ConstantSDNode>(N.getOperand(1)) &&
            (N.getConstantOperandVal(1) & 31) == 31)
            Amount = N.getOperand(0);
        return true;
    }

    const HeddleSubtarget *Subtarget = nullptr;

#include "HeddleGen-dag-isel.inc"
};

class HeddleDAGToDAGISelLegacy : public SelectionDAGISelLegacy {
  public:
    static inline char ID;
    explicit HeddleDAGToDAGISelLegacy(HeddleTargetMachine &TM)
        : SelectionDAGISelLegacy(ID, std::make_unique<HeddleDAGToDAGISel>(TM)) {}

    bool runOnMachineFunction(MachineFunction &MF) override {
        infoOf(MF).joinKernel(getAnalysis<HeddleKernelInfo>());
        return SelectionDAGISelLegacy::runOnMachineFunction(MF);
    }
    void getAnalysisUsage(AnalysisUsage &AU) const override {
        AU.addRequired<HeddleKernelInfo>();
        SelectionDAGISelLegacy::getAnalysisUsage(AU);
    }
};

} // namespace

FunctionPass *heddle::createISelDag(HeddleTargetMachine &TM) {
    return new HeddleDAGToDAGISelLegacy(TM);
}

void heddle::registerISelDag() {
    registerPass("heddle-kernel-info", "Heddle kernel information", &HeddleKernelInfo::ID);
    registerPass(DEBUG_TYPE, "Heddle instruction selection", &HeddleDAGToDAGISelLegacy::ID);
}
