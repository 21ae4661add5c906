// Divides by a value that is known beforehand, by multiplying with its reciprocal. That takes one
// division: when compiling for a constant, by the driver for a uniform, and otherwise ahead of the
// loop. As in the helpers, x / 0 is 0 and x % 0 is x, for the reciprocal's own division too.
//
//   %q = udiv i32 %x, %n   ->   %inverse = udiv i32 -1, %n
//                               %q = call i32 @__heddle_udiv32_by(i32 %x, i32 %n, i32 %inverse)
#include "compiler/opencl/Tuning.h"
#include "compiler/opencl/Uniformity.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace heddle;

namespace {

using Builder = IRBuilder<InstSimplifyFolder>;

class Division {
  public:
    /// What depends on the divisor alone goes in front of `Ahead`.
    Division(Instruction &I, Instruction &Ahead)
        : I(I), B(I.getContext(), I.getDataLayout()), Before(I.getContext(), I.getDataLayout()),
          Wide(B.getIntNTy(bitsOf(&I) > 32 ? 64 : 32)),
          IsSigned(is_contained({Instruction::SDiv, Instruction::SRem}, I.getOpcode())),
          IsRemainder(is_contained({Instruction::URem, Instruction::SRem}, I.getOpcode())) {
        B.SetInsertPoint(&I);
        Before.SetInsertPoint(&Ahead);
        Before.SetCurrentDebugLocation(I.getDebugLoc());
        X = B.CreateIntCast(I.getOperand(0), Wide, IsSigned);
        Divisor = Before.CreateIntCast(I.getOperand(1), Wide, IsSigned);
    }

    void replace(bool IsUniform) {
        Value *Result = !IsSigned                            ? divideUnsigned(X, Divisor)
                        : IsUniform && Wide->isIntegerTy(32) ? divideSignedWord()
                                                             : divideMagnitudes();
        I.replaceAllUsesWith(B.CreateTrunc(Result, I.getType()));
        I.eraseFromParent();
    }

  private:
    static Value *magnitude(Builder &At, Value *V) {
        return At.CreateBinaryIntrinsic(Intrinsic::abs, V, At.getFalse());
    }

    Value *call(const Twine &Stem, Value *Dividend, Value *By, Value *Inverse) {
        std::string Name =
            ("__heddle_" + Stem + (IsRemainder ? "rem" : "div") + Twine(bitsOf(X)) + "_by").str();
        return B.CreateCall(I.getModule()->getOrInsertFunction(Name, Wide, Wide, Wide, Wide),
                            {Dividend, By, Inverse});
    }

    Value *divideUnsigned(Value *Dividend, Value *By) {
        return call("u", Dividend, By, Before.CreateUDiv(Constant::getAllOnesValue(Wide), By));
    }

    Value *divideMagnitudes() {
        Value *Result = divideUnsigned(magnitude(B, X), magnitude(Before, Divisor));
        Value *Sign = B.CreateAShr(IsRemainder ? X : B.CreateXor(X, Divisor), bitsOf(X) - 1);
        return B.CreateSub(B.CreateXor(Result, Sign), Sign);
    }

    /// This multiplier takes a division of 64 bits, which is cheap only for the driver.
    Value *divideSignedWord() {
        Value *Size = magnitude(Before, Divisor), *One = Before.getInt32(1);
        Value *Zeros = Before.CreateBinaryIntrinsic(Intrinsic::ctlz, Before.CreateSub(Size, One),
                                                    Before.getFalse());
        Type *Long = Before.getInt64Ty();
        Value *Power =
            Before.CreateLShr(Before.getInt64(1ull << 63), Before.CreateZExt(Zeros, Long));
        Value *Quotient =
            Before.CreateTrunc(Before.CreateUDiv(Power, Before.CreateZExt(Size, Long)), Wide);
        return call("s", X, Divisor,
                    Before.CreateSelect(Before.CreateICmpUGT(Size, One),
                                        Before.CreateAdd(Quotient, One), Before.getInt32(0)));
    }

    Instruction &I;
    Builder B, Before;
    Type *Wide;
    bool IsSigned, IsRemainder;
    Value *X, *Divisor;
};

/// The end of the block ahead of the outermost loop in which the divisor does not change.
Instruction *aheadOfLoops(const Instruction &I, const LoopInfo &Loops) {
    Instruction *Ahead = nullptr;
    for (Loop *L = Loops.getLoopFor(I.getParent()); L && L->isLoopInvariant(I.getOperand(1));
         L = L->getParentLoop())
        if (BasicBlock *Entry = L->getLoopPredecessor())
            Ahead = Entry->getTerminator();
    return Ahead;
}

/// For two divisions, seeds cost no more than a shared reciprocal.
bool dividesOthers(const Value *Divisor) {
    return count_if(Divisor->uses(), [](const Use &U) {
               return U.getOperandNo() == 1 &&
                      Operator::getOpcode(U.getUser()) == Instruction::FDiv;
           }) > 2;
}

void replaceDivisions(Function &F, const Kernel &K) {
    Uniformity Uniforms(F, K);
    DominatorTree Dominators(F);
    LoopInfo Loops(Dominators);
    SmallVector<std::tuple<Instruction *, Instruction *, bool>> Chosen;
    for (Instruction &I : instructions(F)) {
        if (I.getOpcode() == Instruction::FDiv &&
            (Uniforms.isUniform(I.getOperand(1)) || aheadOfLoops(I, Loops) ||
             dividesOthers(I.getOperand(1))))
            I.setMetadata(SharedDivisorMetadata, MDNode::get(I.getContext(), {}));
        if (!I.isIntDivRem() || !I.getType()->isIntegerTy() || bitsOf(&I) > 64 ||
            Uniforms.isUniform(&I))
            continue;
        // The code generator sees to these constants.
        const auto *Known = dyn_cast<ConstantInt>(I.getOperand(1));
        if (Known && (bitsOf(&I) <= 32 || Known->getValue().isPowerOf2()))
            continue;
        bool IsUniform = Uniforms.isUniform(I.getOperand(1));
        if (Instruction *Ahead = IsUniform ? &I : aheadOfLoops(I, Loops))
            Chosen.emplace_back(&I, Ahead, IsUniform);
    }
    for (auto [I, Ahead, IsUniform] : Chosen)
        Division(*I, *Ahead).replace(IsUniform);
}

} // namespace

void heddle::useReciprocals(Module &M, const Machine &Target, const Kernel &K) {
    for (Function &F : M)
        if (!F.isDeclaration() && !isLarge(F))
            replaceDivisions(F, K);
    linkHelpers(M, Target);
}
