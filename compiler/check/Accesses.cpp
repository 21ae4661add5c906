// The checks of loads, stores, atomics and copies: their bounds, and the marks of unset bytes.
//
//   %v = load %p   ->   %unset = call @__heddle_check_read(place, object, offset, %p, 4); load %p
#include "compiler/check/Check.h"

using namespace heddle;

namespace {

/// The checks of one access. Marks are handled a word at a time, so a wide vector has several
/// parts.
class AccessChecker {
  public:
    AccessChecker(Checker &C, const Access &A)
        : C(C), A(A), B(A.I), Source(C.From.of(A.Pointer)),
          Place(C.Names.place(*A.I, A.Kind, A.Alignment)), Address(addressOf(B, A.Pointer)),
          Bytes(B.CreateZExtOrTrunc(A.Bytes, B.getInt32Ty())) {
        C.checkUse(*A.I, C.Unset.of(A.Pointer), HD_CHECK_UNSET_ADDRESS);
    }

    /// Returns the object, which for a pointer of unknown origin is only now found.
    Value *checkBounds() {
        return callCheck(B, "bounds", {Place, Source.Object, Source.Offset, Address, Bytes},
                         Source.Object->getType());
    }

    /// Returns the taint of the value.
    Value *checkRead(Type *Loaded) {
        SmallVector<Value *> Unset;
        for (unsigned Part = 0; Part < parts(); ++Part)
            Unset.push_back(checkPart("read", Part, {}, B.getInt32Ty()));
        auto TaintIf = [&](Value *Bits) {
            return B.CreateSelect(B.CreateIsNotNull(Bits), Place, B.getInt32(0));
        };
        auto *Vector = dyn_cast<FixedVectorType>(Loaded);
        if (!Vector)
            return TaintIf(Unset[0]);
        Value *Taint = Constant::getNullValue(Taints::typeFor(Vector));
        for (unsigned Index = 0; Index < Vector->getNumElements(); ++Index) {
            auto [Part, Bits] = marksOf(*Vector, Index);
            Taint = B.CreateInsertElement(Taint, TaintIf(B.CreateAnd(Unset[Part], Bits)), Index);
        }
        return Taint;
    }

    /// Global memory takes a vector that is set in part, but no value that is wholly unset.
    void checkWrite(Value *Stored) {
        Value *Taint = C.Unset.of(Stored), *Zero = B.getInt32(0);
        bool IsGlobal = A.space() == GlobalSpace;
        auto BitsIf = [&](Value *Word, uint32_t Bits) {
            return B.CreateSelect(B.CreateIsNotNull(Word), B.getInt32(Bits), Zero);
        };
        SmallVector<Value *> Unset(parts(), Zero);
        if (auto *Vector = dyn_cast<FixedVectorType>(Stored->getType())) {
            for (unsigned Index = 0; Index < Vector->getNumElements(); ++Index) {
                auto [Part, Bits] = marksOf(*Vector, Index);
                Unset[Part] =
                    B.CreateOr(Unset[Part], BitsIf(B.CreateExtractElement(Taint, Index), Bits));
            }
        } else if (!IsGlobal) {
            Unset.assign(parts(), BitsIf(Taint, UINT32_MAX));
        }
        Value *Forbidden = IsGlobal ? Taints::ofAll(B, Taint) : Zero;
        for (unsigned Part = 0; Part < parts(); ++Part)
            checkPart("write", Part, {Unset[Part], Forbidden});
    }

    void checkFill(Value *Byte) {
        Value *Taint = C.Unset.of(Byte);
        callCheck(B, "mark",
                  {checkBounds(), Address, Bytes,
                   B.CreateSExt(B.CreateIsNotNull(Taint), B.getInt32Ty())});
    }

    /// As with vectors, a struct may have padding and fields that are not in use.
    void checkCopyTo(AccessChecker &Target) {
        Value *Object = checkBounds();
        Value *Taint = callCheck(B, "copy",
                                 {Place, Object, B.CreateTrunc(Source.Offset, B.getInt32Ty()),
                                  Address, Target.checkBounds(), Target.Address, Bytes},
                                 B.getInt32Ty());
        if (Target.A.space() == GlobalSpace)
            C.checkUse(*A.I, Taint, HD_CHECK_UNSET_STORE);
    }

  private:
    unsigned size() const {
        return cast<ConstantInt>(Bytes)->getZExtValue();
    }
    unsigned parts() const {
        return std::max(1u, divideCeil(size(), unsigned(HD_MARKS_PER_WORD)));
    }

    /// The part that has an element, and the element's bits there.
    static std::pair<unsigned, uint32_t> marksOf(const FixedVectorType &Vector, unsigned Index) {
        unsigned Size = divideCeil(Vector.getScalarSizeInBits(), 8u);
        unsigned First = Index * Vector.getScalarSizeInBits() / 8;
        return {First / HD_MARKS_PER_WORD, maskTrailingOnes<uint32_t>(Size)
                                               << First % HD_MARKS_PER_WORD};
    }

    Value *checkPart(StringRef Name, unsigned Part, ArrayRef<Value *> More,
                     Type *Result = nullptr) {
        if (Part == 0 && parts() > 1) {
            checkBounds();
            Place = C.Names.place(*A.I, A.Kind);
        }
        unsigned Start = Part * HD_MARKS_PER_WORD;
        SmallVector<Value *> Arguments = {
            Place, Source.Object,
            Start ? B.CreateAdd(Source.Offset, B.getInt64(Start)) : Source.Offset,
            Start ? B.CreateAdd(Address, B.getInt32(Start)) : Address,
            B.getInt32(std::min<unsigned>(size() - Start, HD_MARKS_PER_WORD))};
        append_range(Arguments, More);
        if (A.space() == AnySpace)
            return callCheck(B, Name, Arguments, Result);
        if (C.MayInline)
            Arguments.push_back(B.getInt32(A.space() == PrivateSpace ? HD_WINDOW_PRIVATE
                                           : A.space() == LocalSpace ? HD_WINDOW_LOCAL
                                                                     : HD_WINDOW_GLOBAL));
        return callCheck(B, C.fastest(Name), Arguments, Result);
    }

    Checker &C;
    const Access &A;
    IRBuilder<> B;
    Origin Source;
    Value *Place, *Address, *Bytes;
};

} // namespace

void Checker::checkAccesses(ArrayRef<Access> OfOneInstruction) {
    Instruction &I = *OfOneInstruction[0].I;
    AccessChecker First(*this, OfOneInstruction[0]);
    auto *Atomic = dyn_cast<AtomicRMWInst>(&I);
    if (isa<MemTransferInst>(I)) {
        AccessChecker Target(*this, OfOneInstruction[1]);
        First.checkCopyTo(Target);
    } else if (auto *Fill = dyn_cast<MemSetInst>(&I)) {
        First.checkFill(Fill->getValue());
    } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
        First.checkWrite(Store->getValueOperand());
    } else if (isa<LoadInst>(I)) {
        Unset.set(&I, First.checkRead(I.getType()));
    } else if (Atomic && Atomic->getOperation() == AtomicRMWInst::Xchg) {
        Unset.set(&I, First.checkRead(I.getType()));
        First.checkWrite(Atomic->getValOperand());
    } else {
        // The new value is made from the old one, for every work-item to see.
        checkUse(I, First.checkRead(I.getOperand(1)->getType()), HD_CHECK_UNSET_ATOMIC);
        for (Value *Operand : drop_begin(I.operands()))
            checkUse(I, Unset.of(Operand), HD_CHECK_UNSET_ATOMIC);
        Unset.set(&I, ConstantInt::get(Type::getInt32Ty(I.getContext()), 0));
    }
    for (const Access &A : OfOneInstruction)
        if (A.space() == LocalSpace || (A.space() == AnySpace && HasShadow))
            checkRace(A);
}
