// Records what a finished function uses, and changes no code. Its callers are compiled later: they
// keep values in the registers that it preserves, and put their frames above its own.
#include "compiler/target/HeddleMachineFunctionInfo.h"
#include "compiler/target/HeddleSubtarget.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include <cmath>

using namespace heddle;

namespace {

/// How often a loop is guessed to run. It only weighs spills inside loops against code outside.
constexpr double LoopWeight = 8;

class ResourceUsage : public MachineFunctionPass {
  public:
    static inline char ID;
    ResourceUsage() : MachineFunctionPass(ID) {}

    void getAnalysisUsage(AnalysisUsage &AU) const override {
        AU.setPreservesAll();
        AU.addRequired<MachineLoopInfoWrapperPass>();
        MachineFunctionPass::getAnalysisUsage(AU);
    }

    bool runOnMachineFunction(MachineFunction &MF) override {
        const HeddleMachineFunctionInfo &Info = infoOf(MF);
        HeddleKernelInfo &KernelInfo = Info.getKernelInfo();
        FunctionUsage &Usage = KernelInfo.Functions[&MF.getFunction()];
        Usage.FrameStart = Info.getFrameStart();
        Usage.FrameEnd = Info.getFrameEnd();
        Usage.PreservedRegisters.fill(~0u);
        KernelInfo.K.PrivateBytes = std::max(KernelInfo.K.PrivateBytes, Usage.FrameEnd);
        KernelInfo.UsesFrameRegister |= Info.usesFrameRegister();

        const MachineLoopInfo &Loops = getAnalysis<MachineLoopInfoWrapperPass>().getLI();
        const TargetInstrInfo *TII = &instructionsOf(MF);
        for (const MachineBasicBlock &MBB : MF) {
            double Runs = std::pow(LoopWeight, Loops.getLoopDepth(&MBB));
            for (const MachineInstr &MI : MBB) {
                if (MI.isMetaInstruction())
                    continue;
                noteClobbers(MI, Usage);
                KernelInfo.Instructions += Runs;
                if (MI.getFoldedSpillSize(TII) || MI.getFoldedRestoreSize(TII))
                    KernelInfo.Spills += Runs;
            }
        }
        return false;
    }

  private:
    static void noteClobbers(const MachineInstr &MI, FunctionUsage &Usage) {
        auto &Preserved = Usage.PreservedRegisters;
        for (const MachineOperand &Operand : MI.operands()) {
            if (Operand.isRegMask()) {
                for (auto [Index, Word] : enumerate(Preserved))
                    Word &= Operand.getRegMask()[Index];
            } else if (Operand.isReg() && Operand.isDef()) {
                Preserved[Operand.getReg() / 32] &= ~(1u << Operand.getReg() % 32);
            }
        }
    }
};

} // namespace

FunctionPass *heddle::createResourceUsage() {
    return new ResourceUsage;
}

void heddle::registerResourceUsage() {
    registerPass("heddle-resource-usage", "Heddle resource usage", &ResourceUsage::ID);
}
