// Races and missing values in local memory. Each access first leaves its stamp in a shadow in
// global memory, and looks at the stamps that other work-items have left since the last barrier.
#include "compiler/check/Check.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace heddle;

namespace {

/// Bytes of an access.
struct Span {
    uint32_t Offset;
    Value *Bytes;
};

/// Clang reads a whole vector to get at some elements, or to replace some. The others may be
/// unwritten, or another work-item's.
SmallBitVector usedElements(LoadInst &Load, unsigned Count) {
    SmallBitVector Used(Count);
    for (User *U : Load.users()) {
        auto *Store = U->hasOneUse() ? dyn_cast<StoreInst>(U->user_back()) : nullptr;
        if (Store && Store->getPointerOperand() == Load.getPointerOperand() &&
            isa<InsertElementInst, ShuffleVectorInst>(U) && U->getOperand(0) == &Load &&
            !isa<UndefValue>(U->getOperand(1)))
            continue;
        auto *Index =
            isa<ExtractElementInst>(U) ? dyn_cast<ConstantInt>(U->getOperand(1)) : nullptr;
        if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(U);
            Shuffle && isa<UndefValue>(U->getOperand(1))) {
            for (int Element : Shuffle->getShuffleMask())
                if (unsigned(Element) < Count)
                    Used.set(Element);
        } else if (Index && Index->getZExtValue() < Count) {
            Used.set(Index->getZExtValue());
        } else {
            Used.set();
        }
    }
    return Used;
}

SmallVector<Span> spansOf(const Access &A) {
    auto *Load = dyn_cast<LoadInst>(A.I);
    auto *Vector = Load ? dyn_cast<FixedVectorType>(Load->getType()) : nullptr;
    if (!Vector)
        return {{0, A.Bytes}};
    SmallVector<Span> Spans;
    SmallBitVector Used = usedElements(*Load, Vector->getNumElements());
    unsigned Size = Vector->getScalarSizeInBits() / 8;
    for (int First = Used.find_first(), End; First >= 0; First = Used.find_next(End - 1)) {
        End = Used.find_next_unset(First);
        End = End < 0 ? Used.size() : End;
        Spans.push_back({First * Size, ConstantInt::get(A.Bytes->getType(), (End - First) * Size)});
    }
    return Spans;
}

/// The largest unit, up to a word, that no access splits.
unsigned granuleOf(ArrayRef<Access> Accesses) {
    uint64_t Bits = WordBytes;
    for (const Access &A : Accesses)
        for (Span S : spansOf(A)) {
            auto *Bytes = dyn_cast<ConstantInt>(S.Bytes);
            Bits |= A.Alignment.value() | S.Offset | (Bytes ? Bytes->getZExtValue() : 1);
        }
    return Bits & -Bits;
}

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
        return callCheck(B, "digest",
                         {B.CreatePtrToInt(Copy->getRawSource(), B.getInt32Ty()),
                          B.CreateZExtOrTrunc(A.Bytes, B.getInt32Ty())},
                         B.getInt32Ty());
    return digestOf(B, A.I->getOperand(isa<StoreInst>(A.I) ? 0 : 1));
}

/// A copied struct may have padding, and fields that are not in use.
unsigned needsOf(const Access &A) {
    auto *Atomic = dyn_cast<AtomicRMWInst>(A.I);
    bool OnlyStores = Atomic ? Atomic->getOperation() == AtomicRMWInst::Xchg && Atomic->use_empty()
                             : isa<StoreInst>(A.I);
    if (A.Kind == HD_CHECK_WRITE || OnlyStores)
        return HD_CHECK_NEEDS_NOTHING;
    return isa<MemTransferInst>(A.I) ? HD_CHECK_NEEDS_SOME : HD_CHECK_NEEDS_ALL;
}

} // namespace

unsigned heddle::checkLocalMemory(Instruction &Header, ArrayRef<Access> Accesses, Origins &From,
                                  Labels &Names) {
    if (Accesses.empty())
        return 0;
    std::vector<CallInst *> Barriers = callsTo(Header.getModule()->getFunction(BarrierName));
    unsigned Granule = granuleOf(Accesses);
    IRBuilder<> B(&Header);
    Type *Word = B.getInt32Ty();
    Value *Shift = B.getInt32(Log2_32(Granule));
    // The work-item and the epoch, as a stamp has them.
    Value *Clock = B.CreateAlloca(Word);
    B.SetInsertPoint(Header.getNextNode());
    B.CreateStore(callCheck(B, "start", {&Header, Shift}, Word), Clock);

    for (const Access &A : Accesses) {
        Origin Source = From.of(A.Pointer);
        B.SetInsertPoint(A.I);
        Value *Place = B.getInt32(HD_CHECK_PLACE(Names.site(*A.I), A.Kind, 0));
        Value *Stamp =
            callCheck(B, "stamp", {B.CreateLoad(Word, Clock), Place, digestOf(B, A)}, Word);
        for (Span S : spansOf(A))
            callCheck(B, "local",
                      {&Header, Place, Source[Origin::Object], Source[Origin::Base],
                       B.CreateAdd(B.CreatePtrToInt(A.Pointer, Word), B.getInt32(S.Offset)),
                       B.CreateZExtOrTrunc(S.Bytes, Word), Stamp, Shift, B.getInt32(needsOf(A))});
    }
    for (CallInst *Barrier : Barriers) {
        B.SetInsertPoint(Barrier->getNextNode());
        B.CreateStore(
            callCheck(B, "tick",
                      {&Header, Shift, B.CreateLoad(Word, Clock), Barrier->getArgOperand(0)}, Word),
            Clock);
    }
    return Granule;
}
