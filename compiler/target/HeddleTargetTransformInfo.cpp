// What the optimiser is told about the machine. The answers are the same for every board, so that
// all boards get the same arithmetic from it. Each number says where it comes from; `make bench`
// shows what a change does.
#include "compiler/target/HeddleTargetMachine.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/BasicTTIImpl.h"

using namespace heddle;

namespace {

bool isPrivateObject(const Value *Pointer) {
    return isa<AllocaInst>(getUnderlyingObject(Pointer));
}

/// Whether the number of iterations comes from an array. It then differs between lanes, and a warp
/// would run the longest unrolled part and the longest remainder.
bool isRagged(const Loop &L, ScalarEvolution &Evolution) {
    const SCEV *Count = Evolution.getBackedgeTakenCount(&L);
    return !isa<SCEVCouldNotCompute>(Count) && SCEVExprContains(Count, [](const SCEV *Part) {
        const auto *Unknown = dyn_cast<SCEVUnknown>(Part);
        const auto *Load = Unknown ? dyn_cast<LoadInst>(Unknown->getValue()) : nullptr;
        return Load &&
               isa<GetElementPtrInst>(Load->getPointerOperand()->stripInBoundsConstantOffsets());
    });
}

class HeddleTTIImpl : public BasicTTIImplBase<HeddleTTIImpl> {
    using Base = BasicTTIImplBase<HeddleTTIImpl>;
    using TTI = TargetTransformInfo;
    friend Base;

    const HeddleSubtarget *Subtarget;
    const HeddleSubtarget *getST() const {
        return Subtarget;
    }
    const HeddleTargetLowering *getTLI() const {
        return Subtarget->getTargetLowering();
    }

  public:
    HeddleTTIImpl(const HeddleTargetMachine *TM, const Function &F)
        : Base(TM, F.getDataLayout()), Subtarget(TM->getSubtargetImpl(F)) {}

    // This turns off jump threading and unswitching, which copy the blocks where lanes would join.
    bool hasBranchDivergence(const Function *) const {
        return true;
    }
    bool isSourceOfDivergence(const Value *) const {
        return true;
    }
    // An estimate: four are left for the frame register, the return address and temporaries.
    unsigned getNumberOfRegisters(unsigned) const {
        return NarrowRegisters - 4;
    }
    bool shouldBuildLookupTables() const {
        return true;
    }
    bool shouldBuildRelLookupTables() const {
        return false;
    }

    // An estimate between a CPU's 1 and the 11 of LLVM's GPU targets: calls save no registers here,
    // and the instruction cache is small.
    unsigned getInliningThresholdMultiplier() const {
        return 2;
    }
    // A private object can live in registers only once every function that sees it is inlined.
    // The bonus is an estimate: 300 more instructions, at a cost of 5 each and the multiplier.
    unsigned adjustInliningThreshold(const CallBase *Call) const {
        return any_of(Call->args(), [](const Use &Argument) { return isPrivateObject(Argument); })
                   ? 750
                   : 0;
    }

    InstructionCost getArithmeticInstrCost(unsigned Opcode, Type *Ty, TTI::TargetCostKind,
                                           TTI::OperandValueInfo = {},
                                           TTI::OperandValueInfo Second = {},
                                           ArrayRef<const Value *> = {},
                                           const Instruction * = nullptr) const {
        // Rounded counts of instructions: 4 for a 64-bit operation or a division by a constant, and
        // 20 for the helpers that divide with an FPU.
        unsigned Each = Ty->getScalarSizeInBits() > 32 ? 4 : 1;
        if (Instruction::isIntDivRem(Opcode))
            Each *= Second.isConstant() ? 4 : 20;
        else if (Opcode == Instruction::FDiv)
            Each = 20;
        const auto *Vector = dyn_cast<FixedVectorType>(Ty);
        return Each * (Vector ? Vector->getNumElements() : 1);
    }

    InstructionCost getIntrinsicInstrCost(const IntrinsicCostAttributes &Call,
                                          TTI::TargetCostKind Kind) {
        if (Call.getID() == Intrinsic::canonicalize)
            return TTI::TCC_Free;
        // Our own operations are unknown to LLVM, and one instruction at most.
        if (Call.getID() == Intrinsic::not_intrinsic)
            return TTI::TCC_Basic;
        return Base::getIntrinsicInstrCost(Call, Kind);
    }

    void getUnrollingPreferences(Loop *L, ScalarEvolution &Evolution,
                                 TTI::UnrollingPreferences &Limits,
                                 OptimizationRemarkEmitter *) const {
        bool IndexesPrivate = false, HasCall = false;
        for (const BasicBlock *Block : L->blocks())
            for (const Instruction &I : *Block) {
                if (const auto *Element = dyn_cast<GetElementPtrInst>(&I))
                    IndexesPrivate |=
                        isSmallPrivateArray(*Element) && !L->hasLoopInvariantOperands(&I);
                HasCall |= (isa<CallInst>(I) && !isa<IntrinsicInst>(I)) ||
                           I.getOpcode() == Instruction::FDiv;
            }
        // Whole unrolling moves a private array to registers. Otherwise it saves only the two
        // instructions that count and branch, which matter in short loops.
        // 300 is LLVM's own threshold at -O3. 1200 instructions are a little over half of the
        // ULX3S's instruction cache. In a body of 64, the two instructions are down to 3%.
        Limits.Threshold = IndexesPrivate ? 1200 : 300;
        Limits.Partial = L->getNumBlocks() == 1 && !HasCall;
        Limits.Runtime = Limits.Partial && !isRagged(*L, Evolution);
        Limits.PartialThreshold = 64;
        Limits.MaxCount = 8;
        // Inner loops are often short, and would then spend their time in the remainder.
        Limits.DefaultUnrollRuntimeCount = L->isOutermost() ? 8 : 4;
    }

  private:
    bool isSmallPrivateArray(const GetElementPtrInst &Element) const {
        const auto *Array = dyn_cast<AllocaInst>(getUnderlyingObject(&Element));
        std::optional<TypeSize> Bytes = Array ? Array->getAllocationSize(DL) : std::nullopt;
        return Bytes && *Bytes <= WideRegisters * WordBytes;
    }
};

} // namespace

TargetTransformInfo HeddleTargetMachine::getTargetTransformInfo(const Function &F) const {
    return TargetTransformInfo(HeddleTTIImpl(this, F));
}
