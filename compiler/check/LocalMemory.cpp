// Races in local memory. Each access first leaves its stamp in a shadow in global memory, and looks
// at the stamps that other work-items have left since the last barrier.
#include "compiler/check/Check.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace heddle;

namespace {

/// A word that depends on every bit of a value. Freezing keeps an unset value from spreading.
Value *digestOf(IRBuilder<> &B, Value *Written) {
    Value *Digest = B.getInt32(0);
    auto Mix = [&](Value *Word) {
        Digest = B.CreateAdd(B.CreateMul(Digest, B.getInt32(HD_STAMP_DIGEST_FACTOR)),
                             B.CreateZExtOrTrunc(Word, B.getInt32Ty()));
    };
    auto *Vector = dyn_cast<FixedVectorType>(Written->getType());
    for (unsigned Index = 0; Index < (Vector ? Vector->getNumElements() : 1); ++Index) {
        Value *Element = Vector ? findScalarElement(Written, Index) : Written;
        if (!Element)
            Element = B.CreateExtractElement(Written, Index);
        if (isa<UndefValue>(Element) || Element->getType()->isAggregateType())
            continue;
        unsigned Bits = B.GetInsertBlock()->getDataLayout().getTypeSizeInBits(Element->getType());
        Value *Number = B.CreateBitOrPointerCast(B.CreateFreeze(Element), B.getIntNTy(Bits));
        Mix(Number);
        if (Bits > 32)
            Mix(B.CreateLShr(Number, 32));
    }
    return Digest;
}

Value *digestOf(IRBuilder<> &B, const Access &A) {
    if (A.Kind != HD_CHECK_WRITE)
        return B.getInt32(0);
    if (auto *Copy = dyn_cast<MemTransferInst>(A.I))
        return callCheck(
            B, "digest",
            {addressOf(B, Copy->getRawSource()), B.CreateZExtOrTrunc(A.Bytes, B.getInt32Ty())},
            B.getInt32Ty());
    return digestOf(B, A.I->getOperand(isa<StoreInst>(A.I) ? 0 : 1));
}

} // namespace

unsigned heddle::granuleOf(ArrayRef<Access> Local) {
    uint64_t Bits = WordBytes;
    for (const Access &A : Local) {
        auto *Bytes = dyn_cast<ConstantInt>(A.Bytes);
        Bits |= A.Alignment.value() | (Bytes ? Bytes->getZExtValue() : 1);
    }
    return Bits & -Bits;
}

void Checker::checkRace(const Access &A) {
    Origin Source = From.of(A.Pointer);
    IRBuilder<> B(A.I);
    callCheck(B, "race",
              {Names.place(*A.I, A.Kind), Source.Object,
               B.CreateTrunc(Source.Offset, B.getInt32Ty()), addressOf(B, A.Pointer),
               B.CreateZExtOrTrunc(A.Bytes, B.getInt32Ty()), digestOf(B, A)});
}
