// Keeps the compiler's float arithmetic the same as the machine's, which flushes denormals.
//
// LLVM's optimiser flushes when it folds an instruction, but not an intrinsic such as fma. Its code
// generator never does. Both are held back with llvm.canonicalize, which the first folds with
// flushing and the second cannot see through. It becomes no instruction, since the operation next
// to it flushes anyway.
#include "compiler/opencl/OpenCL.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace heddle;

static Intrinsic::ID intrinsicOf(const Value &V) {
    const auto *Call = dyn_cast<IntrinsicInst>(&V);
    return Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

/// Doubles keep their denormals.
static bool isFloat(const Value &V) {
    return V.getType()->getScalarType()->isFloatTy();
}

static bool isArithmetic(const Value &V) {
    return isFloat(V) && (isa<BinaryOperator>(V) || intrinsicOf(V) == Intrinsic::fma);
}

/// The guard goes beneath a negation, which fms and fnma can then still absorb.
static void guard(Use &Operand) {
    if (auto *Negation = dyn_cast<UnaryOperator>(Operand))
        return guard(Negation->getOperandUse(0));
    if (!isFloat(*Operand) || isArithmetic(*Operand) ||
        intrinsicOf(*Operand) == Intrinsic::canonicalize)
        return;
    IRBuilder<> B(cast<Instruction>(Operand.getUser()));
    Operand = B.CreateUnaryIntrinsic(Intrinsic::canonicalize, Operand);
}

void heddle::fuseMultiplyAdds(Module &M) {
    for (Function &F : M)
        if (F.getIntrinsicID() == Intrinsic::fmuladd)
            F.replaceAllUsesWith(Intrinsic::getDeclaration(&M, Intrinsic::fma, F.getReturnType()));
}

void heddle::guardFloatIntrinsics(Module &M) {
    for (Function &F : M) {
        if (!is_contained({Intrinsic::fma, Intrinsic::sqrt, Intrinsic::floor, Intrinsic::ceil},
                          F.getIntrinsicID()) ||
            !isFloat(*F.getArg(0)))
            continue;
        for (CallInst *Call : callsTo(&F)) {
            IRBuilder<> B(Call->getNextNode());
            for (Use &Operand : Call->args())
                if (intrinsicOf(*Operand) != Intrinsic::canonicalize)
                    Operand =
                        IRBuilder<>(Call).CreateUnaryIntrinsic(Intrinsic::canonicalize, Operand);
            Value *Flushed = B.CreateUnaryIntrinsic(Intrinsic::canonicalize, Call);
            Call->replaceUsesWithIf(Flushed, [&](Use &U) { return U.getUser() != Flushed; });
        }
    }
}

void heddle::guardFloatOperands(Module &M) {
    for (Function &F : M)
        for (Instruction &I : instructions(F))
            if (isArithmetic(I) || isa<FCmpInst>(I))
                for (Use &Operand : I.operands())
                    guard(Operand);
}
