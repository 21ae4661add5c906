// Lets conditional branches reach any block, by way of a jump.
//
//   beq r0, r1, far      ->      bne r0, r1, next
//   next:                        jmp far
//                                next:
//
// Lanes end up in the same blocks as before. LLVM's pass of this name measures the function again
// after each branch, which takes quadratic time; this one does so after each round over all of
// them.
#include "compiler/target/HeddleSubtarget.h"

using namespace heddle;

namespace {

class BranchRelaxation : public MachineFunctionPass {
  public:
    static inline char ID;
    BranchRelaxation() : MachineFunctionPass(ID) {}

    bool runOnMachineFunction(MachineFunction &MF) override {
        bool Changed = false;
        for (SmallVector<MachineBasicBlock *> Blocks; !(Blocks = outOfRange(MF)).empty();) {
            for_each(Blocks, relax);
            Changed = true;
        }
        return Changed;
    }

  private:
    /// The blocks whose conditional branch does not reach its target.
    static SmallVector<MachineBasicBlock *> outOfRange(MachineFunction &MF) {
        const HeddleInstrInfo &TII = instructionsOf(MF);
        std::vector<int64_t> Starts(MF.getNumBlockIDs());
        SmallVector<std::pair<MachineInstr *, int64_t>> Branches;
        int64_t Address = 0;
        for (MachineBasicBlock &MBB : MF) {
            Starts[MBB.getNumber()] = Address;
            for (MachineInstr &MI : MBB) {
                if (MI.isConditionalBranch())
                    Branches.emplace_back(&MI, Address);
                Address += TII.getInstSizeInBytes(MI);
            }
        }
        SmallVector<MachineBasicBlock *> Blocks;
        for (auto [Branch, From] : Branches)
            if (!encodeFixup(FixupBranch,
                             Starts[TII.getBranchDestBlock(*Branch)->getNumber()] - From))
                Blocks.push_back(Branch->getParent());
        return Blocks;
    }

    static void relax(MachineBasicBlock *MBB) {
        MachineFunction &MF = *MBB->getParent();
        const HeddleInstrInfo &TII = instructionsOf(MF);
        MachineBasicBlock *Far = nullptr, *Other = nullptr;
        SmallVector<MachineOperand, 3> Condition;
        TII.analyzeBranch(*MBB, Far, Other, Condition, false);
        DebugLoc DL = MBB->findBranchDebugLoc();
        // Where the block ends in a jump, that jump moves to a block of its own.
        if (Other) {
            MachineBasicBlock *Next = MF.CreateMachineBasicBlock();
            MF.insert(std::next(MBB->getIterator()), Next);
            for (const auto &LiveIn : Other->liveins())
                Next->addLiveIn(LiveIn);
            TII.insertBranch(*Next, Other, nullptr, {}, DL);
            Next->addSuccessor(Other);
            MBB->replaceSuccessor(Other, Next);
            if (!MBB->isSuccessor(Far))
                MBB->addSuccessor(Far);
        }
        TII.removeBranch(*MBB, nullptr);
        TII.reverseBranchCondition(Condition);
        TII.insertBranch(*MBB, MBB->getNextNode(), Far, Condition, DL);
    }
};

} // namespace

FunctionPass *heddle::createBranchRelaxation() {
    return new BranchRelaxation;
}

void heddle::registerBranchRelaxation() {
    registerPass("heddle-branch-relaxation", "Heddle branch relaxation", &BranchRelaxation::ID);
}
