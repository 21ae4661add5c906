// The code generator's passes, in their order.
#include "compiler/target/HeddleTargetMachine.h"
#include "compiler/target/HeddleMachineFunctionInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetLoweringObjectFileImpl.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/InitializePasses.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Scalar.h"

using namespace heddle;

static cl::opt<bool> EnableFoldOperands("heddle-enable-fold-operands", cl::init(true), cl::Hidden,
                                        cl::desc("Fold constants into instructions"));
static cl::opt<bool> EnableBlockLayout("heddle-enable-block-layout", cl::init(true), cl::Hidden,
                                       cl::desc("Order blocks for reconvergence"));
static cl::opt<bool> EnableBranchRelaxation("heddle-enable-branch-relaxation", cl::init(true),
                                            cl::Hidden, cl::desc("Extend the reach of branches"));

static TargetOptions targetOptions(unsigned DwarfVersion) {
    TargetOptions Options;
    Options.MCOptions.DwarfVersion = int(DwarfVersion);
    Options.AllowFPOpFusion = FPOpFusion::Strict;
    // Undefined behaviour is better reported than left to run into the next function.
    Options.TrapUnreachable = true;
    return Options;
}

HeddleTargetMachine::HeddleTargetMachine(StringRef Features, CodeGenOptLevel Level,
                                         unsigned DwarfVersion)
    : LLVMTargetMachine(theTarget(), DataLayoutString, Triple(TripleName), ProcessorName, Features,
                        targetOptions(DwarfVersion), Reloc::Static, CodeModel::Small, Level),
      Sections(std::make_unique<TargetLoweringObjectFileELF>()),
      Subtarget(*this, getTargetFeatureString()) {
    initAsmInfo();
}

MachineFunctionInfo *
HeddleTargetMachine::createMachineFunctionInfo(BumpPtrAllocator &Allocator, const Function &F,
                                               const TargetSubtargetInfo *STI) const {
    return MachineFunctionInfo::create<HeddleMachineFunctionInfo>(Allocator, F, STI);
}

namespace {

struct HeddlePassConfig : TargetPassConfig {
    HeddlePassConfig(HeddleTargetMachine &TM, PassManagerBase &PM) : TargetPassConfig(TM, PM) {
        // Copying a block stops lanes from joining there, and merging blocks loses their lines.
        disablePass(&EarlyTailDuplicateID);
        disablePass(&TailDuplicateID);
        setEnableTailMerge(false);
        if (!TM.Options.MCOptions.DwarfVersion)
            disablePass(&LiveDebugValuesID);
        disablePass(&PostRASchedulerID);
        disablePass(&ShrinkWrapID);
    }
    // opencl/Addresses.cpp and opencl/Counters.cpp stand for LLVM's strength reduction.
    void addIRPasses() override {
        addPass(createLowerConstantIntrinsicsPass());
        addPass(createUnreachableBlockEliminationPass());
        addPass(createExpandReductionsPass());
    }
    bool addInstSelector() override {
        addPass(createISelDag(getTM<HeddleTargetMachine>()));
        return false;
    }
    bool addILPOpts() override {
        if (EnableFoldOperands)
            addPass(createFoldOperands());
        addPass(&DeadMachineInstructionElimID);
        return true;
    }
    void addBlockPlacement() override {
        if (EnableBlockLayout)
            addPass(createBlockLayout());
    }
    void addPreEmitPass() override {
        if (EnableBranchRelaxation)
            addPass(createBranchRelaxation());
    }
    void addPreEmitPass2() override {
        addPass(createResourceUsage());
    }
};

} // namespace

TargetPassConfig *HeddleTargetMachine::createPassConfig(PassManagerBase &PM) {
    return new HeddlePassConfig(*this, PM);
}

void heddle::registerTarget() {
    registerTargetInfo();
    registerTargetMC();
    registerDisassembler();
    registerAsmPrinter();
    initializeCodeGen(*PassRegistry::getPassRegistry());
    registerISelDag();
    registerFoldOperands();
    registerBlockLayout();
    registerBranchRelaxation();
    registerResourceUsage();
}

std::unique_ptr<TargetMachine> heddle::createCostModel() {
    return std::make_unique<HeddleTargetMachine>(featureString({NarrowRegisters, HD_FEATURE_FLOAT}),
                                                 CodeGenOptLevel::Default);
}
