// Which operations the machine has, and short sequences for some that it lacks. Long ones, such as
// division, have already become calls: see opencl/Helpers.cpp.
#include "compiler/target/HeddleISelLowering.h"
#include "compiler/target/HeddleSubtarget.h"
#include "llvm/CodeGen/SelectionDAG.h"

using namespace heddle;

HeddleTargetLowering::HeddleTargetLowering(const TargetMachine &TM, const HeddleSubtarget &ST)
    : TargetLowering(TM) {
    using namespace ISD;
    addRegisterClass(MVT::i32, &Heddle::GPRRegClass);
    addRegisterClass(MVT::f32, &Heddle::GPRRegClass);
    computeRegisterProperties(ST.getRegisterInfo());

    setBooleanContents(ZeroOrOneBooleanContent);
    // Other warps hide all latency, and the source's order seldom needs more registers than others.
    setSchedulingPreference(Sched::Source);
    setHasMultipleConditionRegisters();
    setMaxAtomicSizeInBitsSupported(32);
    setMinFunctionAlignment(Align(WordBytes));
    MaxStoresPerMemset = MaxStoresPerMemcpy = MaxStoresPerMemmove = 2 * MaxInlineAccesses;
    MaxStoresPerMemsetOptSize = MaxStoresPerMemcpyOptSize = MaxStoresPerMemmoveOptSize =
        MaxStoresPerMemcpy;

    // Without a name to call, LLVM expands wide arithmetic in line.
    for (RTLIB::Libcall Call :
         {RTLIB::SHL_I64, RTLIB::SRL_I64, RTLIB::SRA_I64, RTLIB::SHL_I128, RTLIB::SRL_I128,
          RTLIB::SRA_I128, RTLIB::MUL_I64, RTLIB::MUL_I128, RTLIB::MULO_I64, RTLIB::MULO_I128})
        setLibcallName(Call, nullptr);

    setOperationAction({SMIN, SMAX, UMIN, UMAX}, MVT::i32, Legal);
    setOperationAction({SDIV, UDIV, SREM, UREM, SDIVREM, UDIVREM, SMUL_LOHI, UMUL_LOHI, ROTR, BSWAP,
                        CTTZ, ATOMIC_LOAD_SUB},
                       MVT::i32, Expand);
    setOperationAction({MULHS, CTLZ, CTPOP, SHL_PARTS, SRL_PARTS, SRA_PARTS}, MVT::i32, Custom);
    setOperationAction({BR_CC, SELECT_CC}, {MVT::i32, MVT::f32}, Expand);
    setOperationAction(SIGN_EXTEND_INREG, {MVT::i1, MVT::i8, MVT::i16}, Expand);
    setOperationAction({STACKSAVE, STACKRESTORE}, MVT::Other, Expand);
    setOperationAction(ATOMIC_FENCE, MVT::Other, Custom);
    setOperationAction(TRAP, MVT::Other, Legal);
    setLoadExtAction({EXTLOAD, ZEXTLOAD, SEXTLOAD}, MVT::i32, MVT::i1, Promote);

    setOperationAction({ISD::ConstantFP, FCANONICALIZE}, MVT::f32, Legal);
    setOperationAction(FCOPYSIGN, MVT::f32, Custom);
    setOperationAction({FDIV, FREM, FSQRT}, MVT::f32, Expand);
    setOperationAction({FP_TO_SINT_SAT, FP_TO_UINT_SAT}, MVT::i32, Legal);
    if (ST.hasFPU())
        setOperationAction({FMINNUM, FMAXNUM}, MVT::f32, Legal);
    else
        setOperationAction(SETCC, MVT::f32, Expand);
}

bool HeddleTargetLowering::isLegalAddressingMode(const DataLayout &, const AddrMode &Mode,
                                                 Type *Accessed, unsigned, Instruction *) const {
    if (Mode.BaseGV || Mode.ScalableOffset)
        return false;
    if (Mode.Scale == 0 || (Mode.Scale == 1 && !Mode.HasBaseReg))
        return isImm14(Mode.BaseOffs);
    bool IsWord = Accessed->isIntegerTy(32) || Accessed->isFloatTy() || Accessed->isPointerTy();
    return IsWord && Mode.Scale == WordBytes && Mode.BaseOffs == 0;
}

namespace {

/// Builds operations on words.
struct WordBuilder {
    SelectionDAG &DAG;
    SDLoc DL;

    SDValue word(uint32_t Value) const {
        return DAG.getConstant(Value, DL, MVT::i32);
    }
    SDValue operator()(unsigned Opcode, SDValue A, SDValue B) const {
        return DAG.getNode(Opcode, DL, MVT::i32, A, B);
    }
    SDValue operator()(unsigned Opcode, SDValue A, uint32_t B) const {
        return (*this)(Opcode, A, word(B));
    }
};

} // namespace

// The exponent of the number as a float. Clearing the bit eight below the leading one keeps the
// conversion from rounding up to the next power of two.
static SDValue leadingZerosByFloat(const WordBuilder &B, SDValue X) {
    SDValue Thinned = B(ISD::AND, X, B(ISD::XOR, B(ISD::SRL, X, 8), ~0u));
    SDValue Bits =
        B.DAG.getBitcast(MVT::i32, B.DAG.getNode(ISD::UINT_TO_FP, B.DL, MVT::f32, Thinned));
    return B(ISD::UMIN, B(ISD::SUB, B.word(127 + 31), B(ISD::SRL, Bits, 23)), 32);
}

// A binary search down to the top four bits, and a table of two-bit entries for those.
static SDValue leadingZerosBySearch(const WordBuilder &B, SDValue X) {
    SDValue Count = B.word(0);
    for (unsigned Step : {16, 8, 4}) {
        SDValue IsClear = B.DAG.getSetCC(B.DL, MVT::i32, X, B.word(1u << (32 - Step)), ISD::SETULT);
        SDValue Shift = B(ISD::MUL, IsClear, Step);
        X = B(ISD::SHL, X, Shift);
        Count = B(ISD::ADD, Count, Shift);
    }
    SDValue Entry =
        B(ISD::AND, B(ISD::SRL, B.word(0x55af), B(ISD::AND, B(ISD::SRL, X, 27), 30)), 3);
    return B(ISD::ADD, B(ISD::ADD, Count, Entry),
             B.DAG.getSetCC(B.DL, MVT::i32, X, B.word(0), ISD::SETEQ));
}

SDValue HeddleTargetLowering::LowerOperation(SDValue Op, SelectionDAG &DAG) const {
    WordBuilder B{DAG, SDLoc(Op)};
    switch (Op.getOpcode()) {
    case ISD::MULHS: {
        SDValue X = Op.getOperand(0), Y = Op.getOperand(1);
        return B(ISD::SUB, B(HeddleISD::MulHighSignedUnsigned, X, Y),
                 B(ISD::AND, B(ISD::SRA, Y, 31), X));
    }
    case ISD::FCOPYSIGN: {
        auto Part = [&](unsigned Index, uint32_t Mask) {
            return B(ISD::AND, DAG.getBitcast(MVT::i32, Op.getOperand(Index)), Mask);
        };
        return DAG.getBitcast(MVT::f32, B(ISD::OR, Part(0, ~0u >> 1), Part(1, 1u << 31)));
    }
    case ISD::CTLZ: {
        SDValue X = DAG.getFreeze(Op.getOperand(0));
        return DAG.getSubtarget<HeddleSubtarget>().hasFPU() ? leadingZerosByFloat(B, X)
                                                            : leadingZerosBySearch(B, X);
    }
    case ISD::CTPOP:
        // Custom only so that LLVM counts trailing zeros with it, and not with a table in memory.
        return expandCTPOP(Op.getNode(), DAG);
    case ISD::ATOMIC_FENCE:
        return DAG.getNode(ISD::MEMBARRIER, B.DL, MVT::Other, Op.getOperand(0));
    default: {
        SDValue Low, High;
        expandShiftParts(Op.getNode(), Low, High, DAG);
        return DAG.getMergeValues({Low, High}, B.DL);
    }
    }
}
