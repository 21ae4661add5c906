// When a whole launch keeps its maximum or minimum in one word, the lanes take their turns at it,
// and nearly all leave it as it is. One load serves a whole warp, so they look first:
//
//   old = atomic_max(p, x)   ->   old = *p; if (x > old) old = atomic_max(p, x)
//
// An atomic that would change nothing has then happened at the time of the load.
#include "compiler/opencl/Tuning.h"
#include "compiler/opencl/Uniformity.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace heddle;

/// The relation of the operand to the word in which the word changes.
static std::optional<CmpInst::Predicate> changesIf(const AtomicRMWInst &Atomic) {
    switch (Atomic.getOperation()) {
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

static void lookFirst(AtomicRMWInst &Atomic) {
    IRBuilder<> B(&Atomic);
    LoadInst *Seen =
        B.CreateAlignedLoad(Atomic.getType(), Atomic.getPointerOperand(), Atomic.getAlign());
    Seen->setAtomic(AtomicOrdering::SequentiallyConsistent);
    Value *Changes = B.CreateICmp(*changesIf(Atomic), Atomic.getValOperand(), Seen);
    Instruction *Then = SplitBlockAndInsertIfThen(Changes, &Atomic, /*Unreachable=*/false);
    PHINode *Old = IRBuilder<>(&Atomic).CreatePHI(Atomic.getType(), 2);
    Atomic.replaceAllUsesWith(Old);
    Atomic.moveBefore(Then);
    Old->addIncoming(Seen, Seen->getParent());
    Old->addIncoming(&Atomic, Atomic.getParent());
}

void heddle::skipIdleExtremes(Function &F, const Kernel &K) {
    Uniformity Uniforms(F, K);
    SmallVector<AtomicRMWInst *> Shared;
    for (Instruction &I : instructions(F))
        if (auto *Atomic = dyn_cast<AtomicRMWInst>(&I);
            Atomic && changesIf(*Atomic) && bitsOf(Atomic) == 32 &&
            Uniforms.isUniform(Atomic->getPointerOperand()))
            Shared.push_back(Atomic);
    for (AtomicRMWInst *Atomic : Shared)
        lookFirst(*Atomic);
}
