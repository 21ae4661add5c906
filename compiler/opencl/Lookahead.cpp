// A work-item that walks its own row again in each turn of an outer loop pays a transaction for
// each lane and element, every time. So one walk also does the work of the next three turns, which
// then only pick up their results. It is unroll-and-jam, without a copy of the outer loop's body:
//
//   for (c = 0; c < m; c++) {              for (c = 0; c < m; c++) {
//       for (k = 0; k < n; k++)                if (c % 4 == 0)
//           sum += row[k] * w[c][k];   ->          for (k = 0; k < n; k++)
//       use(sum);                                      sums[0..3] += row[k] * w[c + 0..3][k];
//   }                                          use(sums[c % 4]);
//                                          }
//
// Past the last turn, the last is worked out again, so nothing is loaded that the source does not
// load.
#include "compiler/opencl/Strides.h"
#include "compiler/opencl/Tuning.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace heddle;

namespace {

constexpr unsigned Turns = 4;
/// Estimates. With more to copy, the walk is a small part of the work, and registers run short.
constexpr unsigned MostCopies = 24, MostResults = 2;

class Lookahead {
  public:
    Lookahead(Loop &Inner, FunctionAnalysisManager &Analyses)
        : Inner(Inner), Outer(*Inner.getParentLoop()), Body(*Inner.getHeader()),
          Evolution(Analyses.getResult<ScalarEvolutionAnalysis>(*Body.getParent())),
          Aliases(Analyses.getResult<AAManager>(*Body.getParent())),
          Expander(Evolution, Body.getDataLayout(), "turn") {}

    bool isPossible() {
        if (!Inner.isLoopSimplifyForm() || !Outer.isLoopSimplifyForm() || !Inner.getExitBlock() ||
            Outer.getExitingBlock() != Outer.getLoopLatch() || !findWayIn())
            return false;
        LastTurn = Evolution.getBackedgeTakenCount(&Outer);
        if (isa<SCEVCouldNotCompute>(LastTurn) || !LastTurn->getType()->isIntegerTy(32) ||
            !Expander.isSafeToExpand(LastTurn))
            return false;
        findChanging();
        auto *Ends = dyn_cast<BranchInst>(Body.getTerminator());
        if (!Ends || Changing.contains(Ends))
            return false;
        for (Instruction &I : Body)
            if (!isRepeatable(I) || !findCopies(&I))
                return false;
        auto Results = Inner.getExitBlock()->phis();
        return hasNItemsOrLess(Results, MostResults) &&
               all_of(Results, [&](PHINode &Phi) { return findCopies(Phi.getIncomingValue(0)); }) &&
               Copies.size() <= MostCopies;
    }

    /// Results wait in variables, which the caller has to move to registers.
    void apply() {
        BasicBlock *Before = Inner.getLoopPreheader(), *After = Inner.getExitBlock();
        Type *Word = LastTurn->getType();
        Instruction *Start = Outer.getLoopPreheader()->getTerminator();
        Value *Last = Expander.expandCodeFor(LastTurn, Word, Start);
        IRBuilder<> B(&Outer.getHeader()->front());
        PHINode *Turn = B.CreatePHI(Word, 2);
        Turn->addIncoming(B.getInt32(0), Start->getParent());
        B.SetInsertPoint(Outer.getLoopLatch()->getTerminator());
        Turn->addIncoming(B.CreateAdd(Turn, B.getInt32(1)), Outer.getLoopLatch());

        B.SetInsertPoint(Before->getTerminator());
        auto *Walks = cast<Instruction>(B.CreateIsNull(B.CreateAnd(Turn, Turns - 1)));
        BasicBlock *Ahead = Before->splitBasicBlock(Before->getTerminator());
        B.SetInsertPoint(Ahead->getTerminator());
        Value *Left = B.CreateSub(Last, Turn);
        std::array<ValueToValueMapTy, Turns> Later;
        for (unsigned Each = 1; Each < Turns; ++Each)
            copyTurn(B, B.CreateBinaryIntrinsic(Intrinsic::umin, Left, B.getInt32(Each)),
                     Later[Each]);

        BasicBlock *Rest = After->splitBasicBlock(After->getFirstNonPHI());
        BasicBlock *Skip = BasicBlock::Create(B.getContext(), "", Body.getParent(), Rest);
        BranchInst::Create(Rest, Skip);
        Before->getTerminator()->eraseFromParent();
        BranchInst::Create(Ahead, Skip, Walks, Before)->setDebugLoc(Walks->getDebugLoc());
        for (PHINode *Result : to_vector(make_pointer_range(After->phis())))
            queue(*Result, Later, *Skip, *Rest);
    }

  private:
    /// Every turn has to reach the inner loop, or else none.
    bool findWayIn() {
        for (BasicBlock *Block = Inner.getLoopPreheader();; Block = Block->getSinglePredecessor()) {
            auto *Branch = Block ? dyn_cast<BranchInst>(Block->getTerminator()) : nullptr;
            if (!Branch ||
                (Branch->isConditional() && !Outer.isLoopInvariant(Branch->getCondition())))
                return false;
            WayIn.insert(Block);
            if (Block == Outer.getHeader())
                return true;
        }
    }

    void findChanging() {
        SmallVector<Instruction *> Work(make_pointer_range(Outer.getHeader()->phis()));
        while (!Work.empty())
            if (Instruction *I = Work.pop_back_val();
                Outer.contains(I) && Changing.insert(I).second)
                for (User *By : I->users())
                    Work.push_back(cast<Instruction>(By));
    }

    /// Whether it would give the same in an earlier turn, from the same operands.
    bool isRepeatable(Instruction &I) const {
        auto *Load = dyn_cast<LoadInst>(&I);
        if (!Load || !Load->isSimple())
            return !I.mayReadOrWriteMemory() && !I.mayHaveSideEffects();
        // Alias analysis compares addresses of one turn, unless it is given the whole object.
        MemoryLocation Anywhere =
            MemoryLocation::getBeforeOrAfter(Load->getPointerOperand(), Load->getAAMetadata());
        return none_of(Outer.blocks(), [&](BasicBlock *Block) {
            return any_of(*Block, [&](Instruction &Other) {
                return Other.mayWriteToMemory() &&
                       isModSet(Aliases.getModRefInfo(&Other, Anywhere));
            });
        });
    }

    const SCEVConstant *stepOf(PHINode &Phi) const {
        const auto *Counter = Phi.getType()->isIntegerTy(32) || Phi.getType()->isPointerTy()
                                  ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(&Phi))
                                  : nullptr;
        return Counter && Counter->getLoop() == &Outer
                   ? dyn_cast<SCEVConstant>(Counter->getStepRecurrence(Evolution))
                   : nullptr;
    }

    /// Lists what a later turn needs of its own for this value, operands first except in cycles.
    bool findCopies(Value *V) {
        auto *I = dyn_cast<Instruction>(V);
        if (!I || !Outer.contains(I) || !Visited.insert(I).second)
            return true;
        auto *Phi = dyn_cast<PHINode>(I);
        bool IsCounter = Phi && Phi->getParent() == Outer.getHeader();
        if (IsCounter
                ? !stepOf(*Phi)
                : !isRepeatable(*I) ||
                      (I->getParent() != &Body && (Phi || !WayIn.contains(I->getParent()))) ||
                      !all_of(I->operands(), [&](Value *Operand) { return findCopies(Operand); }))
            return false;
        if (Changing.contains(I))
            Copies.insert(I);
        return true;
    }

    void copyTurn(IRBuilder<> &B, Value *Distance, ValueToValueMapTy &Copied) const {
        SmallVector<Instruction *> New;
        for (Instruction *I : Copies) {
            if (isa<PHINode>(I) && I->getParent() != &Body) {
                Value *Advance = B.CreateMul(Distance, stepOf(*cast<PHINode>(I))->getValue());
                Copied[I] = I->getType()->isPointerTy() ? B.CreatePtrAdd(I, Advance)
                                                        : B.CreateAdd(I, Advance);
                continue;
            }
            Copied[I] = New.emplace_back(I->clone());
            New.back()->insertBefore(I->getParent() == &Body ? I : &*B.GetInsertPoint());
        }
        for (Instruction *I : New)
            RemapInstruction(I, Copied, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    }

    /// A walk fills the queue, and each turn takes one result from it.
    void queue(PHINode &Result, std::array<ValueToValueMapTy, Turns> &Later, BasicBlock &Skip,
               BasicBlock &Rest) const {
        IRBuilder<> Entry(&Body.getParent()->front().front()),
            Fill(Result.getParent()->getTerminator()), Take(Skip.getTerminator());
        Type *T = Result.getType();
        Value *Own = Result.getIncomingValue(0);
        std::array<Value *, Turns> Slots{};
        for (unsigned Each = 0; Each < Turns; ++Each) {
            Slots[Each] = Entry.CreateAlloca(T);
            Value *Copy = Later[Each].lookup(Own);
            Fill.CreateStore(Copy ? Copy : Own, Slots[Each]);
            if (Each)
                Take.CreateStore(Take.CreateLoad(T, Slots[Each]), Slots[Each - 1]);
        }
        Result.replaceAllUsesWith(IRBuilder<>(&Rest.front()).CreateLoad(T, Slots[0]));
        Result.eraseFromParent();
    }

    Loop &Inner, &Outer;
    BasicBlock &Body;
    ScalarEvolution &Evolution;
    AAResults &Aliases;
    SCEVExpander Expander;
    const SCEV *LastTurn = nullptr;
    SmallPtrSet<BasicBlock *, 4> WayIn;
    /// What differs from one turn to the next, and the part of it that the inner loop needs.
    SmallPtrSet<Instruction *, 32> Changing, Visited;
    SetVector<Instruction *> Copies;
};

} // namespace

bool heddle::lookAhead(Function &F, FunctionAnalysisManager &Analyses) {
    /// Each loop that changes makes the analyses run again.
    constexpr unsigned MostLoops = 4;
    unsigned Done = 0;
    for (bool Found = true; Found && Done < MostLoops; Done += Found) {
        auto Loops = Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder();
        if (all_of(Loops, std::mem_fn(&Loop::isOutermost)))
            break;
        Strides Addresses(F, Analyses.getResult<ScalarEvolutionAnalysis>(F));
        Found = any_of(Loops, [&](Loop *Inner) {
            if (!Addresses.repeatsWalk(*Inner) ||
                !Inner->isLCSSAForm(Analyses.getResult<DominatorTreeAnalysis>(F)))
                return false;
            Lookahead Rewrite(*Inner, Analyses);
            if (!Rewrite.isPossible())
                return false;
            Rewrite.apply();
            return true;
        });
        if (Found)
            Analyses.invalidate(F, PreservedAnalyses::none());
    }
    return Done;
}
