// From `x / n`, LLVM concludes that n is not 0, and deletes later tests of it. So a division is cut
// off from the code around it until its divisor is known to be harmless. This costs nothing at run
// time, since the helpers that divide have a result for every operand.
//
//   %q = sdiv i32 %x, %n   ->   %divisor = call i32 @heddle.hidden.32(i32 %n)
//                               %result = sdiv i32 %x, %divisor
//                               %q = call i32 @heddle.hidden.32(i32 %result)
#include "compiler/opencl/Tuning.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/KnownBits.h"

using namespace heddle;

static constexpr StringRef HiderPrefix = "heddle.hidden.";

static bool isHidden(const Value *V) {
    const auto *Call = dyn_cast<CallInst>(V);
    return Call && Call->getCalledOperand()->getName().starts_with(HiderPrefix);
}

static bool isSigned(const Instruction &Division) {
    return is_contained({Instruction::SDiv, Instruction::SRem}, Division.getOpcode());
}

static bool isRemainder(const Instruction &Division) {
    return is_contained({Instruction::URem, Instruction::SRem}, Division.getOpcode());
}

static bool isHarmless(const Instruction &Division, Value *Divisor) {
    const DataLayout &Layout = Division.getDataLayout();
    if (!isKnownNonZero(Divisor, Layout))
        return false;
    return !isSigned(Division) || !computeKnownBits(Divisor, Layout).Zero.isZero() ||
           isKnownNonNegative(Division.getOperand(0), Layout);
}

Value *heddle::hideValue(IRBuilder<> &B, Value *V) {
    Type *T = V->getType();
    return B.CreateCall(declareOpaque(*B.GetInsertBlock()->getModule(),
                                      HiderPrefix + Twine(T->getIntegerBitWidth()), T, T),
                        V);
}

static void hide(BinaryOperator &Division) {
    IRBuilder<> B(&Division);
    auto Divide = [&](Value *X, Value *Y) {
        return hideValue(B, B.CreateBinOp(Division.getOpcode(), X, hideValue(B, Y)));
    };
    Value *X = Division.getOperand(0), *Y = Division.getOperand(1);
    auto *Vector = dyn_cast<FixedVectorType>(Division.getType());
    Value *Result = Vector ? Constant::getNullValue(Vector) : Divide(X, Y);
    for (uint64_t Index = 0; Vector && Index < Vector->getNumElements(); ++Index) {
        Value *Dividend = B.CreateExtractElement(X, Index);
        Result = B.CreateInsertElement(Result, Divide(Dividend, B.CreateExtractElement(Y, Index)),
                                       Index);
    }
    Division.replaceAllUsesWith(Result);
    Division.eraseFromParent();
}

static void reveal(CallInst &Hidden) {
    Hidden.replaceAllUsesWith(Hidden.getArgOperand(0));
    Hidden.eraseFromParent();
}

/// The helpers' result where that needs no division, a plain one where it is harmless, or null.
static Value *settled(BinaryOperator &Division, Value *Divisor) {
    IRBuilder<> B(&Division);
    Value *X = Division.getOperand(0), *Zero = Constant::getNullValue(X->getType());
    auto *Known = dyn_cast<ConstantInt>(Divisor);
    if (Known && Known->isZero())
        return isRemainder(Division) ? X : Zero;
    if (Known && Known->isMinusOne() && isSigned(Division))
        return isRemainder(Division) ? Zero : B.CreateNeg(X);
    return isHarmless(Division, Divisor) ? B.CreateBinOp(Division.getOpcode(), X, Divisor)
                                         : nullptr;
}

static bool simplify(BinaryOperator &Division) {
    if (!isHidden(Division.getOperand(1)))
        return false;
    Value *X = Division.getOperand(0);
    Value *Divisor = cast<CallInst>(Division.getOperand(1))->getArgOperand(0);
    Value *Result = settled(Division, Divisor);
    const DataLayout &Layout = Division.getDataLayout();
    if (Result) {
        for (User *By : to_vector(Division.users()))
            if (isHidden(By))
                reveal(*cast<CallInst>(By));
    } else if (isSigned(Division) && isKnownNonNegative(X, Layout) &&
               isKnownNonNegative(Divisor, Layout)) {
        Result = IRBuilder<>(&Division).CreateBinOp(isRemainder(Division) ? Instruction::URem
                                                                          : Instruction::UDiv,
                                                    X, Division.getOperand(1));
    } else {
        return false;
    }
    Division.replaceAllUsesWith(Result);
    Division.eraseFromParent();
    return true;
}

static SmallVector<BinaryOperator *> divisionsIn(Function &F) {
    SmallVector<BinaryOperator *> Divisions;
    for (Instruction &I : instructions(F))
        if (I.isIntDivRem())
            Divisions.push_back(cast<BinaryOperator>(&I));
    return Divisions;
}

void heddle::hideDivisions(Module &M) {
    for (Function &F : M)
        for (BinaryOperator *Division : divisionsIn(F))
            if (!isHarmless(*Division, Division->getOperand(1)))
                hide(*Division);
}

bool heddle::revealHarmlessDivisions(Function &F) {
    bool Changed = false;
    for (BinaryOperator *Division : divisionsIn(F))
        Changed |= simplify(*Division);
    return Changed;
}

void heddle::revealDivisions(Module &M) {
    for (Function &F : M)
        revealHarmlessDivisions(F);
    for (Function &F : make_early_inc_range(M))
        if (F.getName().starts_with(HiderPrefix)) {
            for (CallInst *Call : callsTo(&F))
                reveal(*Call);
            F.eraseFromParent();
        }
    // A divisor may have been the hidden result of another division.
    for (Function &F : M)
        for (BinaryOperator *Division : divisionsIn(F))
            if (!isHarmless(*Division, Division->getOperand(1)))
                if (Value *Result = settled(*Division, Division->getOperand(1))) {
                    Division->replaceAllUsesWith(Result);
                    Division->eraseFromParent();
                }
}
