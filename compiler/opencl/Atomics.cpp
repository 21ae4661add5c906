// Lanes that share a word take their turns at an atomic, for 3 to 7 cycles each. These rewrites
// spare most of them.
//
// A load serves a whole warp at once, and an atomic that would change nothing has then happened:
//
//   old = atomic_max(p, x)   ->   old = *p; if (x > old) old = atomic_max(p, x)
//
// A loop that only counts, and waits for nobody, can add its count at the end:
//
//   for (...) if (hit) atomic_inc(p)   ->   for (...) count += hit; if (count) atomic_add(p, count)
#include "compiler/opencl/Tuning.h"
#include "compiler/opencl/Uniformity.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace heddle;

/// The relation of the operand to the word in which the word changes.
static std::optional<CmpInst::Predicate> changesIf(const Instruction &I) {
    if (isa<AtomicCmpXchgInst>(I))
        return CmpInst::ICMP_EQ;
    const auto *Atomic = dyn_cast<AtomicRMWInst>(&I);
    switch (Atomic ? Atomic->getOperation() : AtomicRMWInst::BAD_BINOP) {
    case AtomicRMWInst::Max:
        return CmpInst::ICMP_SGT;
    case AtomicRMWInst::Min:
        return CmpInst::ICMP_SLT;
    case AtomicRMWInst::UMax:
        return CmpInst::ICMP_UGT;
    case AtomicRMWInst::UMin:
        return CmpInst::ICMP_ULT;
    default:
        return std::nullopt;
    }
}

static void lookFirst(Instruction &Atomic) {
    IRBuilder<> B(&Atomic);
    LoadInst *Seen = B.CreateAlignedLoad(B.getInt32Ty(), Atomic.getOperand(0), Align(WordBytes));
    Seen->setAtomic(AtomicOrdering::SequentiallyConsistent);
    Value *Unchanged = Seen;
    if (isa<AtomicCmpXchgInst>(Atomic))
        Unchanged = B.CreateInsertValue(Constant::getNullValue(Atomic.getType()), Seen, 0);
    Value *Changes = B.CreateICmp(*changesIf(Atomic), Atomic.getOperand(1), Seen);
    Instruction *Then = SplitBlockAndInsertIfThen(Changes, &Atomic, /*Unreachable=*/false);
    PHINode *Old = IRBuilder<>(&Atomic).CreatePHI(Atomic.getType(), 2);
    Atomic.replaceAllUsesWith(Old);
    Atomic.moveBefore(Then);
    Old->addIncoming(Unchanged, Seen->getParent());
    Old->addIncoming(&Atomic, Atomic.getParent());
}

void heddle::skipIdleAtomics(Function &F, const Kernel &K) {
    Uniformity Uniforms(F, K);
    SmallVector<Instruction *> Shared;
    for (Instruction &I : instructions(F))
        if (changesIf(I) && I.getOperand(1)->getType()->isIntegerTy(32) &&
            Uniforms.isUniform(I.getOperand(0)))
            Shared.push_back(&I);
    for (Instruction *Atomic : Shared)
        lookFirst(*Atomic);
}

SmallVector<AtomicRMWInst *> heddle::countersOf(const Loop &L) {
    SmallVector<AtomicRMWInst *> Counters;
    for (BasicBlock *Block : L.blocks())
        for (Instruction &I : *Block) {
            auto *Atomic = dyn_cast<AtomicRMWInst>(&I);
            if (Atomic && Atomic->use_empty() && Atomic->getType()->isIntegerTy(32) &&
                is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, Atomic->getOperation()) &&
                L.isLoopInvariant(Atomic->getPointerOperand()) &&
                (Counters.empty() ||
                 Counters[0]->getPointerOperand() == Atomic->getPointerOperand()))
                Counters.push_back(Atomic);
            else if (isa<LoadInst, StoreInst>(I) ? I.isAtomic() || I.isVolatile()
                                                 : I.mayReadOrWriteMemory())
                return {};
        }
    return Counters;
}

static bool isLeftAlone(const AtomicRMWInst &Counter, const Loop &L, AAResults &Aliases) {
    return all_of(L.blocks(), [&](BasicBlock *Block) {
        return all_of(*Block, [&](Instruction &I) {
            return !isa<LoadInst, StoreInst>(I) ||
                   Aliases.isNoAlias(MemoryLocation::get(&I), MemoryLocation::get(&Counter));
        });
    });
}

/// The count is a variable, which the caller has to move to a register.
static void countInPrivate(ArrayRef<AtomicRMWInst *> Counters, BasicBlock &Before,
                           ArrayRef<BasicBlock *> Exits) {
    IRBuilder<> B(&Before.getParent()->front().front());
    Type *Word = B.getInt32Ty();
    Value *Count = B.CreateAlloca(Word);
    IRBuilder<>(Before.getTerminator()).CreateStore(B.getInt32(0), Count);
    for (BasicBlock *Exit : Exits) {
        B.SetInsertPoint(Exit, Exit->getFirstInsertionPt());
        B.SetCurrentDebugLocation(Counters[0]->getDebugLoc());
        Value *Total = B.CreateLoad(Word, Count), *IsAny = B.CreateIsNotNull(Total);
        auto *Flush = cast<AtomicRMWInst>(Counters[0]->clone());
        Flush->setOperation(AtomicRMWInst::Add);
        Flush->setOperand(1, Total);
        Flush->insertBefore(SplitBlockAndInsertIfThen(IsAny, B.GetInsertPoint(), false));
    }
    for (AtomicRMWInst *Atomic : Counters) {
        B.SetInsertPoint(Atomic);
        auto Opcode =
            Atomic->getOperation() == AtomicRMWInst::Add ? Instruction::Add : Instruction::Sub;
        B.CreateStore(B.CreateBinOp(Opcode, B.CreateLoad(Word, Count), Atomic->getValOperand()),
                      Count);
        Atomic->eraseFromParent();
    }
}

bool heddle::deferCounting(Function &F, FunctionAnalysisManager &Analyses) {
    struct Plan {
        SmallVector<AtomicRMWInst *> Counters;
        BasicBlock *Before;
        SmallVector<BasicBlock *> Exits;
    };
    SmallVector<Plan> Plans;
    const LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
    for (SmallVector<Loop *> Work(Loops.begin(), Loops.end()); !Work.empty();) {
        Loop *L = Work.pop_back_val();
        Plan Next = {countersOf(*L), L->getLoopPreheader(), {}};
        L->getUniqueExitBlocks(Next.Exits);
        if (!Next.Counters.empty() && !Next.Exits.empty() && L->isLoopSimplifyForm() &&
            isLeftAlone(*Next.Counters[0], *L, Analyses.getResult<AAManager>(F)))
            Plans.push_back(std::move(Next));
        else
            append_range(Work, *L);
    }
    for (const Plan &Each : Plans)
        countInPrivate(Each.Counters, *Each.Before, Each.Exits);
    return !Plans.empty();
}
