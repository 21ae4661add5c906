// LLVM's optimisation passes, as a GPU without vector registers wants them.
#include "compiler/opencl/Tuning.h"
#include "compiler/opencl/Uniformity.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Transforms/Scalar/Scalarizer.h"

using namespace heddle;

namespace {

/// Pointers to different address spaces never meet, unless one is generic. Nor do those to
/// different local arrays, whether they are variables or arguments.
struct AddressSpaceAA : AnalysisInfoMixin<AddressSpaceAA> {
    struct Result : AAResultBase {
        explicit Result(const Module &M) : M(M) {}
        const Module &M;
        unsigned spaceOf(const MemoryLocation &At) const {
            return heddle::spaceOf(At.Ptr, M);
        }
        const Value *localArrayOf(const MemoryLocation &At) const {
            const Value *Object = spaceOf(At) == LocalSpace ? getUnderlyingObject(At.Ptr) : nullptr;
            if (Object && bankWordOf(Object))
                return cast<CallInst>(Object)->getCalledOperand();
            return dyn_cast_or_null<GlobalVariable>(Object);
        }
        AliasResult alias(const MemoryLocation &A, const MemoryLocation &B, AAQueryInfo &,
                          const Instruction *) {
            const Value *First = localArrayOf(A), *Second = First ? localArrayOf(B) : nullptr;
            unsigned Space = spaceOf(A), Other = spaceOf(B);
            bool AreApart = Space != Other && Space != AnySpace && Other != AnySpace;
            return AreApart || (Second && First != Second) ? AliasResult::NoAlias
                                                           : AliasResult::MayAlias;
        }
        ModRefInfo getModRefInfoMask(const MemoryLocation &At, AAQueryInfo &, bool) {
            return spaceOf(At) == ConstantSpace ? ModRefInfo::NoModRef : ModRefInfo::ModRef;
        }
    };
    static inline AnalysisKey Key;
    Result run(Function &F, FunctionAnalysisManager &) {
        return Result(*F.getParent());
    }
};

struct RevealDivisions : PassInfoMixin<RevealDivisions> {
    PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
        return revealHarmlessDivisions(F) ? PreservedAnalyses::allInSet<CFGAnalyses>()
                                          : PreservedAnalyses::all();
    }
};

struct FoldMaths : PassInfoMixin<FoldMaths> {
    PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
        return foldMaths(F) ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
    }
};

struct BoundLocalIds : PassInfoMixin<BoundLocalIds> {
    PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
        return boundLocalIds(F) ? PreservedAnalyses::allInSet<CFGAnalyses>()
                                : PreservedAnalyses::all();
    }
};

/// Runs a rewrite, and if that has changed anything, the passes that make use of it.
struct Rewrite : PassInfoMixin<Rewrite> {
    bool (*Change)(Function &, FunctionAnalysisManager &);
    FunctionPassManager Then;

    PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
        if (!Change(F, Analyses))
            return PreservedAnalyses::all();
        Analyses.invalidate(F, PreservedAnalyses::none());
        Then.run(F, Analyses);
        return PreservedAnalyses::none();
    }
};

Rewrite rewrite(decltype(Rewrite::Change) Change, PassBuilder &Builder, StringRef Then) {
    Rewrite Pass{{}, Change, FunctionPassManager()};
    cantFail(Builder.parsePassPipeline(Pass.Then, Then));
    return Pass;
}

PipelineTuningOptions tuning() {
    PipelineTuningOptions Tuning;
    Tuning.LoopVectorization = Tuning.LoopInterleaving = Tuning.SLPVectorization = false;
    Tuning.CallGraphProfile = false;
    return Tuning;
}

/// Runs passes that are named as for `opt`. Spaces are told apart only if `BySpace`, since helpers
/// take all pointers as private ones.
void run(Module &M, StringRef Pipeline, bool BySpace = false, bool Tunes = false) {
    static std::unique_ptr<TargetMachine> Costs = createCostModel();
    LoopAnalysisManager Loops;
    FunctionAnalysisManager Functions;
    CGSCCAnalysisManager Components;
    ModuleAnalysisManager Modules;
    PassInstrumentationCallbacks Hooks;
    // These serve -mllvm's -print-after-all, -time-passes and the like.
    StandardInstrumentations Reports(M.getContext(), /*DebugLogging=*/false);
    Reports.registerCallbacks(Hooks, &Modules);
    limitPasses(Hooks, Functions);
    PassBuilder Builder(Costs.get(), tuning(), std::nullopt, &Hooks);

    TargetLibraryInfoImpl NoLibrary(Costs->getTargetTriple());
    NoLibrary.disableAllFunctions();
    Functions.registerPass([&] { return TargetLibraryAnalysis(NoLibrary); });
    Functions.registerPass([] { return AddressSpaceAA(); });
    Functions.registerPass([&] {
        AAManager Aliases = Builder.buildDefaultAAPipeline();
        if (BySpace)
            Aliases.registerFunctionAnalysis<AddressSpaceAA>();
        return Aliases;
    });
    Builder.registerModuleAnalyses(Modules);
    Builder.registerCGSCCAnalyses(Components);
    Builder.registerFunctionAnalyses(Functions);
    Builder.registerLoopAnalyses(Loops);
    Builder.crossRegisterProxies(Loops, Functions, Components, Modules);

    Builder.registerPeepholeEPCallback([&](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(RevealDivisions());
        Passes.addPass(FoldMaths());
        if (Tunes)
            Passes.addPass(BoundLocalIds());
    });
    Builder.registerVectorizerStartEPCallback([&](FunctionPassManager &Passes, OptimizationLevel) {
        ScalarizerPassOptions Everything;
        Everything.ScalarizeLoadStore = true;
        Passes.addPass(ScalarizerPass(Everything));
        cantFail(Builder.parsePassPipeline(Passes, "early-cse<memssa>,adce"));
        if (!Tunes)
            return;
        Rewrite Versions = rewrite(addFastVersion, Builder, "loop-mssa(licm),gvn,dse");
        // At once, or LLVM would find the two versions alike and join them again.
        Versions.Then.addPass(rewrite(mergeNarrowAccesses, Builder, "adce"));
        Passes.addPass(std::move(Versions));
        cantFail(Builder.parsePassPipeline(Passes, "loop-simplify,lcssa"));
        Passes.addPass(rewrite(deferCounting, Builder, "mem2reg,simplifycfg,loop-simplify,lcssa"));
        Passes.addPass(rewrite(lookAhead, Builder, "mem2reg"));
    });
    if (Tunes)
        Builder.registerOptimizerLastEPCallback([&](ModulePassManager &Passes, OptimizationLevel) {
            Passes.addPass(
                createModuleToFunctionPassAdaptor(rewrite(mergeNarrowAccesses, Builder, "adce")));
        });
    ModulePassManager Passes;
    cantFail(Builder.parsePassPipeline(Passes, Pipeline));
    Passes.run(M, Modules);
}

} // namespace

void heddle::removeUnused(Module &M) {
    run(M, "globaldce");
}

void heddle::inlineRequired(Module &M) {
    run(M, "always-inline,globaldce");
}

void heddle::optimize(Module &M) {
    run(M, "default<O2>", /*BySpace=*/true);
}

void heddle::optimizeAndTune(Module &M) {
    run(M, "default<O2>", /*BySpace=*/true, /*Tunes=*/true);
}

void heddle::tidy(Module &M) {
    // The last passes bring out the constant part of addresses, which accesses add for free.
    run(M, "function(instcombine<no-verify-fixpoint>,early-cse,simplifycfg,loop-mssa(licm),"
           "separate-const-offset-from-gep,slsr,early-cse,nary-reassociate,early-cse,"
           "loop-mssa(licm),adce),globaldce");
}
