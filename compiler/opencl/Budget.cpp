// Keeps the optimiser's time in proportion to the source. Many of LLVM's passes take quadratic time
// in the size of a function, and inlining and unrolling can multiply that size without end.
#include "compiler/opencl/OpenCL.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace heddle;

/// The operations that inlining one always_inline function, or unrolling one loop by a pragma, may
/// make. Unrolling this much takes LLVM about a second.
static constexpr uint64_t LargestExpansion = 30'000;
/// Copying a function this small adds little to its call.
static constexpr uint64_t CheapToInline = 64;
/// A callee is optimised again in each caller above it, so longer chains of calls are cut.
static constexpr unsigned DeepestInlining = 24;

/// SROA walks the blocks once for each variable. This many steps take it about a second.
static constexpr uint64_t MostVariablesTimesBlocks = 10'000'000;

void heddle::limitInlining(Function &Root) {
    struct Expansion {
        uint64_t Operations = 0;
        unsigned Depth = 0;
    };
    DenseMap<const Function *, Expansion> Inlined;
    for (Function *F : calleesFirst(Root)) {
        Expansion Own;
        for (const Instruction &I : instructions(F)) {
            const auto *Call = dyn_cast<CallInst>(&I);
            Expansion Callee = Inlined.lookup(Call ? Call->getCalledFunction() : nullptr);
            Own.Operations += 1 + Callee.Operations;
            Own.Depth = std::max(Own.Depth, 1 + Callee.Depth);
        }
        bool IsTooDeep = Own.Depth > DeepestInlining && F != &Root;
        if (IsTooDeep ||
            (Own.Operations > CheapToInline && Own.Operations * F->getNumUses() > LargestExpansion))
            F->removeFnAttr(Attribute::AlwaysInline);
        if (IsTooDeep)
            F->addFnAttr(Attribute::NoInline);
        // LLVM's own thresholds bound the size of the others.
        if (!F->hasFnAttribute(Attribute::AlwaysInline))
            Own.Operations = 0;
        if (!F->hasFnAttribute(Attribute::NoInline))
            Inlined[F] = Own;
    }
}

/// Helpers and maths functions are inlined until a kernel has this many operations, which is three
/// quarters of the ULX3S's instruction cache, and a twentieth of the iCEBreaker's memory. Larger
/// kernels may still grow by the second number.
static constexpr unsigned FullKernel = 1500, LeastGrowth = 320;

/// Without those that become no instruction.
static unsigned operationsIn(const Function &F) {
    return count_if(instructions(F), [](const Instruction &I) {
        const auto *Call = dyn_cast<IntrinsicInst>(&I);
        return !isa<BitCastInst, PHINode, InsertElementInst, ExtractElementInst>(I) &&
               !(Call && Call->getIntrinsicID() == Intrinsic::canonicalize);
    });
}

bool heddle::inlineWhatFits(Module &M, function_ref<bool(const Function &)> IsChosen) {
    DenseMap<const Function *, unsigned> Sizes;
    unsigned Total = 0;
    for (const Function &F : M)
        if (IsChosen(F))
            Sizes[&F] = operationsIn(F);
        else if (!F.hasFnAttribute(Attribute::NoInline))
            Total += operationsIn(F);
    if (Sizes.empty())
        return false;

    // The deepest loops come first, and there the shortest functions.
    struct Site {
        CallInst *Call;
        unsigned Depth, Size;
    };
    SmallVector<Site> Sites;
    for (Function &F : M) {
        if (F.isDeclaration())
            continue;
        LoopInfo Loops{DominatorTree(F)};
        for (Instruction &I : instructions(F))
            if (auto *Call = dyn_cast<CallInst>(&I))
                if (unsigned Size = Sizes.lookup(Call->getCalledFunction()))
                    Sites.push_back({Call, Loops.getLoopDepth(I.getParent()), Size});
    }
    stable_sort(Sites, [](const Site &A, const Site &B) {
        return std::tie(B.Depth, A.Size) < std::tie(A.Depth, B.Size);
    });
    unsigned Limit = std::max(FullKernel, Total + LeastGrowth);
    for (const Site &S : Sites)
        if (Total + S.Size <= Limit) {
            S.Call->addFnAttr(Attribute::AlwaysInline);
            Total += S.Size;
        }
    return true;
}

/// The loop's size after unrolling it and its inner loops as often as their pragmas demand. LLVM
/// has no threshold for a count or for unroll(full).
static uint64_t unrolledSize(const Loop &L, ScalarEvolution &Evolution) {
    uint64_t Size = 0;
    for (const BasicBlock *Block : L.blocks())
        Size += Block->size();
    for (const Loop *Inner : L)
        for (const BasicBlock *Block : Inner->blocks())
            Size -= Block->size();
    for (const Loop *Inner : L)
        Size += unrolledSize(*Inner, Evolution);
    uint64_t Copies = getIntLoopAttribute(&L, "llvm.loop.unroll.count", 1);
    if (getBooleanLoopAttribute(&L, "llvm.loop.unroll.full"))
        Copies = std::max(1u, Evolution.getSmallConstantTripCount(&L));
    return std::min(Size * Copies, LargestExpansion + 1);
}

/// Drops the pragmas of the outermost loops that would grow too large. They are only hints.
static void limitUnrolling(Function &F, FunctionAnalysisManager &Analyses) {
    auto Loops = Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder();
    for (Loop *L : reverse(Loops))
        if ((findOptionMDForLoop(L, "llvm.loop.unroll.count") ||
             findOptionMDForLoop(L, "llvm.loop.unroll.full")) &&
            unrolledSize(*L, Analyses.getResult<ScalarEvolutionAnalysis>(F)) > LargestExpansion)
            L->setLoopAlreadyUnrolled();
}

static bool takesLinearTime(StringRef Pass, const Function &F) {
    if (Pass == "SROAPass")
        return count_if(F.front(), [](const Instruction &I) { return isa<AllocaInst>(I); }) *
                   F.size() <=
               MostVariablesTimesBlocks;
    static constexpr StringRef Linear[] = {"EarlyCSEPass", "ADCEPass", "ScalarizerPass",
                                           "InstSimplifyPass"};
    return is_contained(Linear, Pass);
}

namespace {

/// The linear passes that a large function has had since it last grew. The pipeline repeats them to
/// tidy up after the others, which here do not run.
struct History {
    unsigned Operations = 0;
    SmallDenseSet<StringRef> Passes;

    bool isNew(StringRef Pass, unsigned OperationsNow) {
        if (std::exchange(Operations, OperationsNow) < OperationsNow)
            Passes.clear();
        return Passes.insert(Pass).second;
    }
};

} // namespace

void heddle::limitPasses(PassInstrumentationCallbacks &Hooks, FunctionAnalysisManager &Analyses) {
    Hooks.registerShouldRunOptionalPassCallback([&Analyses,
                                                 Histories = DenseMap<const Function *, History>()](
                                                    StringRef Pass, Any Unit) mutable {
        const Function *F = nullptr;
        if (const auto *Whole = any_cast<const Function *>(&Unit))
            F = *Whole;
        else if (const auto *L = any_cast<const Loop *>(&Unit))
            F = (*L)->getHeader()->getParent();
        if (!F)
            return true;
        if (isLarge(*F))
            return takesLinearTime(Pass, *F) && Histories[F].isNew(Pass, F->getInstructionCount());
        if (Pass == "LoopFullUnrollPass" || Pass == "LoopUnrollPass")
            limitUnrolling(const_cast<Function &>(*F), Analyses);
        return true;
    });
}
