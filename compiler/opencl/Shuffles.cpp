// Turns the exchanges between lanes into shfl and ballot.
//
// Those instructions wait for every lane at a lower address, and blocks lie in the order of the
// source, so that is every lane that is behind. Loops need two things more:
//
//   head:  anchor      It keeps the optimiser from merging this header with an inner loop's, which
//          ...         would mix up the turns of the two. It becomes no instruction.
//          shfl
//          ...
//          ballot      Its result is not used. Without it, a lane could start the next turn, and
//          jmp head    so get below those that it has left behind.
#include "compiler/opencl/OpenCL.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace heddle;

static void addLoopsAround(BasicBlock *Block, const LoopInfo &Loops, SetVector<Loop *> &Found) {
    for (Loop *L = Loops.getLoopFor(Block); L; L = L->getParentLoop())
        Found.insert(L);
}

void heddle::anchorLoops(Module &M) {
    SetVector<Function *> Exchanging = findExchanging(M);
    for (Function *F : Exchanging) {
        if (F->isDeclaration())
            continue;
        LoopInfo Loops{DominatorTree(*F)};
        SetVector<Loop *> Around;
        for (BasicBlock &Block : *F)
            for (Instruction &I : Block)
                if (auto *Call = dyn_cast<CallInst>(&I);
                    Call && Exchanging.contains(Call->getCalledFunction()))
                    addLoopsAround(&Block, Loops, Around);
        for (Loop *L : Around) {
            IRBuilder<> B(L->getHeader(), L->getHeader()->getFirstInsertionPt());
            createOperation(B, Operation::Anchor, B.getVoidTy());
        }
    }
}

static Value *ballot(IRBuilder<> &B, Value *Vote) {
    return createOperation(B, Operation::Ballot, B.getInt32Ty(), 0, Vote);
}

static bool isForAll(const CallInst &Call) {
    if (Call.getCalledFunction()->getName() == SubGroupBarrierName)
        return true;
    const auto *Flag = dyn_cast<ConstantInt>(Call.getArgOperand(2));
    return Flag && Flag->isOne();
}

/// Returns whether the block has an exchange. The same lanes run all of it, so one check will do.
static bool lowerWithin(BasicBlock &Block) {
    bool Exchanges = false, AllAreHere = false;
    for (Instruction &I : make_early_inc_range(Block)) {
        auto *Call = dyn_cast<CallInst>(&I);
        StringRef Name =
            Call && Call->getCalledFunction() ? Call->getCalledFunction()->getName() : "";
        if (!isSubGroupPrimitive(Name))
            continue;
        Exchanges = true;
        IRBuilder<> B(Call);
        if (isForAll(*Call) && !std::exchange(AllAreHere, true))
            B.CreateCall(Block.getModule()->getOrInsertFunction("__heddle_require_all",
                                                                B.getVoidTy(), B.getInt32Ty()),
                         ballot(B, B.getInt32(1)));
        else if (Name == SubGroupBarrierName)
            ballot(B, B.getInt32(1));
        if (Name == BallotName)
            Call->replaceAllUsesWith(ballot(B, Call->getArgOperand(0)));
        if (Name == ExchangeName)
            Call->replaceAllUsesWith(
                createOperation(B, Operation::Shuffle, B.getInt32Ty(), 0,
                                {Call->getArgOperand(0), Call->getArgOperand(1)}));
        Call->eraseFromParent();
    }
    return Exchanges;
}

void heddle::lowerToShuffles(Function &F) {
    DominatorTree Dominators(F);
    LoopInfo Loops(Dominators);
    for (Loop *Outermost : SmallVector<Loop *>(Loops.begin(), Loops.end()))
        simplifyLoop(Outermost, &Dominators, &Loops, nullptr, nullptr, nullptr,
                     /*PreserveLCSSA=*/false);
    SetVector<Loop *> Around;
    for (BasicBlock &Block : F)
        if (lowerWithin(Block))
            addLoopsAround(&Block, Loops, Around);
    for (Loop *L : Around) {
        IRBuilder<> B(L->getLoopLatch()->getTerminator());
        ballot(B, B.getInt32(1));
    }
    linkBuiltins(*F.getParent());
}
