// A kernel written for one size of group seldom says so, but its local arrays do. An access that
// every work-item makes bounds the local ID, since one outside its array is impossible.
//
//   local int a[512];  a[id + 256] = ...;   ->   id < 256
#include "compiler/opencl/Tuning.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace heddle;

static bool boundBy(Instruction &Access) {
    using namespace PatternMatch;
    const DataLayout &Layout = Access.getDataLayout();
    MapVector<Value *, APInt> Indexed;
    APInt Offset(32, 0);
    Value *Base = getLoadStorePointerOperand(&Access);
    while (auto *Element = dyn_cast<GEPOperator>(Base)) {
        if (!Element->collectOffset(Layout, 32, Indexed, Offset))
            return false;
        Base = Element->getPointerOperand();
    }
    const auto *Array = dyn_cast<GlobalVariable>(Base);
    if (!Array || Array->getAddressSpace() != LocalSpace || Indexed.size() != 1)
        return false;
    auto [Index, Stride] = Indexed.front();
    Value *Term = nullptr;
    if (const APInt *Added = nullptr;
        Index->getType()->isIntegerTy(32) && match(Index, m_Add(m_Value(Term), m_APInt(Added)))) {
        Offset += *Added * Stride;
        Index = Term;
    }
    auto *Id = dyn_cast<CallInst>(Index);
    auto Op = Id && Id->hasMetadata(LLVMContext::MD_range) ? operationOf(*Id->getCalledFunction())
                                                           : std::nullopt;
    int64_t Room = int64_t(Layout.getTypeAllocSize(Array->getValueType())) - Offset.getSExtValue();
    if (!Op || Op->first != Operation::LocalId || !Stride.isStrictlyPositive() || Room <= 0)
        return false;
    uint64_t End = divideCeil(uint64_t(Room), Stride.getZExtValue());
    if (getConstantRangeFromMetadata(*Id->getMetadata(LLVMContext::MD_range)).getUpper().ule(End))
        return false;
    Id->setMetadata(LLVMContext::MD_range,
                    MDBuilder(Id->getContext()).createRange(APInt(32, 0), APInt(32, End)));
    return true;
}

bool heddle::boundLocalIds(Function &F) {
    bool Changed = false;
    // Only the kernel itself is sure to run.
    if (F.hasLocalLinkage())
        return false;
    for (Instruction &I : F.front()) {
        if (isa<LoadInst, StoreInst>(I))
            Changed |= boundBy(I);
        if (!isGuaranteedToTransferExecutionToSuccessor(&I))
            break;
    }
    return Changed;
}
