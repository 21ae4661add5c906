// The lean maths functions of the library: short arithmetic, and a rare branch that mends its
// result.
//
// The branch would keep the optimiser from sharing, hoisting and deleting them, so they stay calls
// until it is done. Then they are inlined, and what their arithmetic has in common is shared too.
#include "compiler/opencl/OpenCL.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"

using namespace heddle;

static bool isLean(const Function &F) {
    return F.hasFnAttribute(LeanAttribute);
}

/// Runs a function of the library, which has no side effects and always ends. Null if some step has
/// no constant result.
static Constant *evaluate(Function &F, ArrayRef<Constant *> Arguments) {
    DenseMap<Value *, Constant *> Known;
    for (auto [Parameter, Argument] : zip(F.args(), Arguments))
        Known[&Parameter] = Argument;
    auto ValueOf = [&](Value *V) { return isa<Constant>(V) ? cast<Constant>(V) : Known.lookup(V); };

    for (BasicBlock *Block = &F.front(), *From = nullptr;;) {
        auto Entering = map_to_vector(Block->phis(), [&](PHINode &Phi) {
            return std::pair(&Phi, ValueOf(Phi.getIncomingValueForBlock(From)));
        });
        for (auto [Phi, Incoming] : Entering)
            Known[Phi] = Incoming;
        Instruction *End = Block->getTerminator();
        for (Instruction &I : make_range(Block->getFirstNonPHIIt(), End->getIterator())) {
            auto Operands = map_to_vector(I.operands(), ValueOf);
            auto *Callee = isa<CallInst>(I) ? dyn_cast<Function>(Operands.back()) : nullptr;
            Constant *Result = Callee && !Callee->isDeclaration()
                                   ? evaluate(*Callee, Operands)
                                   : ConstantFoldInstOperands(&I, Operands, F.getDataLayout());
            if (!Result)
                return nullptr;
            Known[&I] = Result;
        }
        if (auto *Return = dyn_cast<ReturnInst>(End))
            return Return->getReturnValue() ? ValueOf(Return->getReturnValue()) : nullptr;
        auto *Branch = dyn_cast<BranchInst>(End);
        if (!Branch)
            return nullptr;
        bool IsSecond = Branch->isConditional() && ValueOf(Branch->getCondition())->isZeroValue();
        From = std::exchange(Block, Branch->getSuccessor(IsSecond));
    }
}

bool heddle::foldMaths(Function &F) {
    bool Changed = false;
    for (Instruction &I : make_early_inc_range(instructions(F))) {
        auto *Call = dyn_cast<CallInst>(&I);
        Function *Callee = Call ? Call->getCalledFunction() : nullptr;
        if (!Callee || !isLean(*Callee) || !all_of(Call->args(), IsaPred<Constant>))
            continue;
        auto Arguments = map_to_vector(Call->args(), [](Value *V) { return cast<Constant>(V); });
        if (Constant *Result = evaluate(*Callee, Arguments)) {
            Call->replaceAllUsesWith(Result);
            Call->eraseFromParent();
            Changed = true;
        }
    }
    return Changed;
}

void heddle::inlineMaths(Module &M) {
    // The optimiser's last unrolling may have made more arguments constant.
    for (Function &F : M)
        foldMaths(F);
    if (inlineWhatFits(M, isLean))
        inlineRequired(M);
}
