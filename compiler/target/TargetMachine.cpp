// The code generator's passes, and the choice of how many registers a kernel gets.
#include "compiler/mc/Tools.h"
#include "compiler/target/Target.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetLoweringObjectFileImpl.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/InitializePasses.h"
#include "llvm/Transforms/Scalar.h"
#include "llvm/Transforms/Utils/Cloning.h"

#define DEBUG_TYPE "heddle-subtarget"
#define GET_SUBTARGETINFO_TARGET_DESC
#define GET_SUBTARGETINFO_CTOR
#include "HeddleGen-subtarget.inc"

using namespace heddle;

HeddleSubtarget::HeddleSubtarget(const TargetMachine &TM, StringRef Features)
    : HeddleGenSubtargetInfo(TM.getTargetTriple(), ProcessorName, ProcessorName, Features),
      Lowering(TM, *this) {}

static TargetOptions targetOptions() {
    TargetOptions Options;
    Options.AllowFPOpFusion = FPOpFusion::Strict;
    // Undefined behaviour is better reported than left to run into the next function.
    Options.TrapUnreachable = true;
    return Options;
}

HeddleTargetMachine::HeddleTargetMachine(KernelState &State)
    : LLVMTargetMachine(theTarget(), DataLayoutString, Triple(TripleName), ProcessorName,
                        featureString(State.Target), targetOptions(), Reloc::Static,
                        CodeModel::Small, CodeGenOptLevel::Default),
      State(State), Sections(std::make_unique<TargetLoweringObjectFileELF>()),
      Subtarget(*this, getTargetFeatureString()) {
    initAsmInfo();
}

KernelState &KernelState::of(const MachineFunction &MF) {
    return static_cast<const HeddleTargetMachine &>(MF.getTarget()).State;
}

namespace {

struct HeddlePassConfig : TargetPassConfig {
    HeddlePassConfig(HeddleTargetMachine &TM, PassManagerBase &PM) : TargetPassConfig(TM, PM) {
        // Copying a block stops lanes from joining there, and merging blocks loses their lines.
        disablePass(&EarlyTailDuplicateID);
        disablePass(&TailDuplicateID);
        setEnableTailMerge(false);
        disablePass(&LiveDebugValuesID);
        disablePass(&PostRASchedulerID);
        disablePass(&ShrinkWrapID);
    }
    void addIRPasses() override {
        // The analyses for strength reduction run even on optnone functions, and are quadratic.
        if (!getTM<HeddleTargetMachine>().State.HasLargeFunction)
            return TargetPassConfig::addIRPasses();
        addPass(createLowerConstantIntrinsicsPass());
        addPass(createUnreachableBlockEliminationPass());
        addPass(createExpandReductionsPass());
    }
    bool addInstSelector() override {
        addPass(createInstructionSelector(getTM<HeddleTargetMachine>()));
        return false;
    }
    bool addILPOpts() override {
        addPass(createFoldOperands());
        addPass(&DeadMachineInstructionElimID);
        return true;
    }
    void addBlockPlacement() override {
        addPass(createBlockLayout());
    }
    void addPreEmitPass() override {
        addPass(createBranchRelaxation());
    }
};

struct Attempt {
    KernelState State;
    SmallString<0> Object;
};

} // namespace

TargetPassConfig *HeddleTargetMachine::createPassConfig(PassManagerBase &PM) {
    return new HeddlePassConfig(*this, PM);
}

void heddle::registerTarget() {
    registerMachineCode();
    registerAsmPrinter();
}

std::unique_ptr<TargetMachine> heddle::createCostModel() {
    static KernelState NoKernel;
    return std::make_unique<HeddleTargetMachine>(NoKernel);
}

static Attempt compile(const Module &Original, const Kernel &K, Machine Target,
                       bool HasFrameRegister, bool Verify) {
    std::unique_ptr<Module> M = CloneModule(Original);
    Attempt Result;
    KernelState &State = Result.State;
    State.K = K;
    State.Target = Target;
    State.HasFrameRegister = HasFrameRegister;
    State.HasLargeFunction = any_of(*M, isLarge);
    // Any other address in the data can be worked out from this one when the bank is full.
    if (M->getNamedGlobal(DataName))
        State.literalWord(0, /*IsAddress=*/true);

    HeddleTargetMachine TM(State);
    TargetLibraryInfoImpl Library(TM.getTargetTriple());
    Library.disableAllFunctions();
    raw_svector_ostream Out(Result.Object);
    legacy::PassManager Passes;
    Passes.add(new TargetLibraryInfoWrapperPass(Library));
    TM.addPassesToEmitFile(Passes, Out, nullptr, CodeGenFileType::ObjectFile, !Verify);
    Passes.run(*M);
    return Result;
}

// Half the warps still hide most latency. Spills cost their instructions, and room in the cache.
static bool spillsMatter(const KernelState &State) {
    return State.SpillWork > 0.03 * State.Work;
}

void heddle::generateCode(Module &M, const Machine &Target, bool Verify, Kernel &K) {
    for (Function &F : M)
        if (!F.isDeclaration())
            prepareIfLarge(F);
    // A large kernel gets the frame register in any case, to spare it a second attempt.
    bool HasObjects = any_of(M, [](const Function &F) {
        return isLarge(F) ||
               any_of(instructions(F), [](const Instruction &I) { return isa<AllocaInst>(I); });
    });
    Machine Narrow = {NarrowRegisters, Target.HasFPU};
    Attempt Best = compile(M, K, Narrow, HasObjects, Verify);
    if (Target.Registers > NarrowRegisters && spillsMatter(Best.State))
        Best = compile(M, K, Target, true, Verify);
    else if (Best.State.NeedsFrameRegister && !HasObjects)
        Best = compile(M, K, Narrow, true, Verify);
    K = std::move(Best.State.K);
    linkKernel(Best.Object, K);
}
