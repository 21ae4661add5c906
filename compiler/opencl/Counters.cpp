// Leaves a loop with one counter, which it advances last and then tests. Unrolling adds a second
// counter, and a use of the old value after the new one costs a copy in each iteration.
#include "compiler/opencl/Tuning.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace heddle;
using namespace llvm::PatternMatch;

namespace {

struct Counter {
    PHINode *Phi;
    Instruction *Next;
    APInt Step;
};

std::optional<Counter> asCounter(PHINode &Phi, const Loop &L) {
    Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
    const APInt *Step = nullptr;
    if (!match(Next, m_AddLike(m_Specific(&Phi), m_APInt(Step))))
        return std::nullopt;
    return Counter{&Phi, cast<Instruction>(Next), *Step};
}

/// Where a counter only ends the loop, another that keeps in step with it can do that.
void shareCounter(const Loop &L, ICmpInst &Test) {
    SmallVector<Counter> Counters;
    for (PHINode &Phi : L.getHeader()->phis())
        if (std::optional<Counter> C = asCounter(Phi, L))
            Counters.push_back(*C);
    const Counter *Spare = find_if(Counters, [&](const Counter &C) {
        return is_contained(Test.operands(), C.Next) && C.Phi->hasOneUse() && C.Next->hasNUses(2);
    });
    if (Spare == Counters.end() || !Test.isEquality())
        return;
    Value *Limit = Test.getOperand(Test.getOperand(0) == Spare->Next);
    const Counter *Kept = find_if(Counters, [&](const Counter &C) {
        return &C != Spare && C.Phi->getType() == Limit->getType() &&
               C.Step.abs() == Spare->Step.abs();
    });
    if (Kept == Counters.end() || !L.isLoopInvariant(Limit))
        return;
    BasicBlock *Before = L.getLoopPredecessor();
    IRBuilder<InstSimplifyFolder> B(Before->getContext(), Before->getDataLayout());
    B.SetInsertPoint(Before->getTerminator());
    Value *Distance = B.CreateSub(Limit, Spare->Phi->getIncomingValueForBlock(Before));
    Value *Start = Kept->Phi->getIncomingValueForBlock(Before);
    Kept->Next->dropPoisonGeneratingFlags();
    Test.setOperand(0, Kept->Next);
    Test.setOperand(1, Kept->Step == Spare->Step ? B.CreateAdd(Start, Distance)
                                                 : B.CreateSub(Start, Distance));
    RecursivelyDeleteDeadPHINode(Spare->Phi);
}

/// LLVM makes `n > 1` of `(n >>= 1) > 0`.
void testAfterShift(const Loop &L, ICmpInst &Test) {
    auto *Phi = dyn_cast<PHINode>(Test.getOperand(0));
    const APInt *Limit = nullptr, *Shift = nullptr;
    if (!Phi || Phi->getParent() != L.getHeader() || !match(Test.getOperand(1), m_APInt(Limit)))
        return;
    Value *Next = Phi->getIncomingValueForBlock(L.getLoopLatch());
    bool IsAbove = Test.getPredicate() == CmpInst::ICMP_UGT;
    if (!match(Next, m_LShr(m_Specific(Phi), m_APInt(Shift))) ||
        (!IsAbove && Test.getPredicate() != CmpInst::ICMP_ULT) ||
        Shift->ugt((*Limit + IsAbove).countr_zero()))
        return;
    cast<Instruction>(Next)->dropPoisonGeneratingFlags();
    Test.setOperand(0, Next);
    Test.setOperand(1, ConstantInt::get(Next->getType(), Limit->lshr(*Shift)));
}

/// Moves a variable's next value below the last use of its old one, so that both can have one
/// register.
void advanceLate(PHINode &Phi, BasicBlock &Latch) {
    auto *Next = dyn_cast<Instruction>(Phi.getIncomingValueForBlock(&Latch));
    if (!Next || Next->getParent() != &Latch || isa<PHINode>(Next) ||
        Next->mayReadOrWriteMemory() || Next->mayHaveSideEffects())
        return;
    auto InLatch = [&](User *By) {
        auto *I = cast<Instruction>(By);
        return I->getParent() == &Latch && !isa<PHINode>(I) ? I : nullptr;
    };
    Instruction *Last = Next;
    for (User *By : Phi.users()) {
        // Floats.cpp's guards are no instructions, so what uses them uses the variable.
        bool IsGuard = match(By, m_FCanonicalize(m_Value()));
        for (User *Real : IsGuard ? SmallVector<User *>(By->users()) : SmallVector<User *>{By})
            if (Instruction *I = InLatch(Real); I && Last->comesBefore(I))
                Last = I;
    }
    // An address's steps become one instruction, so the place just after the last use is too early.
    Instruction *FirstUse = Latch.getTerminator();
    for (User *By : Next->users())
        if (Instruction *I = InLatch(By); I && I->comesBefore(FirstUse))
            FirstUse = I;
    if (Last != Next && Last->comesBefore(FirstUse))
        Next->moveBefore(FirstUse);
}

void tidyLoop(const Loop &L) {
    BasicBlock *Latch = L.getLoopLatch();
    auto *Branch = Latch ? dyn_cast<BranchInst>(Latch->getTerminator()) : nullptr;
    if (!Branch)
        return;
    auto *Test = Branch->isConditional() ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
    if (Test && Test->hasOneUse() && L.getLoopPredecessor()) {
        Test->moveBefore(Branch);
        shareCounter(L, *Test);
        testAfterShift(L, *Test);
    }
    for (PHINode &Phi : L.getHeader()->phis())
        advanceLate(Phi, *Latch);
}

} // namespace

void heddle::tidyCounters(Function &F) {
    LoopInfo Loops{DominatorTree(F)};
    for (const Loop *L : Loops.getLoopsInPreorder())
        tidyLoop(*L);
}
