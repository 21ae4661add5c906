// Finds the dot product instruction in sums of products of bytes.
//
//   sum + byte(a, 0) * byte(b, 0) + ... + byte(a, 3) * byte(b, 3)   ->   dot(a, b, sum)
//   sum + 77 * byte(a, 0) + 150 * byte(a, 1)                        ->   dot(a, 0x964d, sum)
//
// NarrowAccesses.cpp has already turned loads of neighbouring bytes into words.
#include "compiler/opencl/Tuning.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace heddle;
using namespace llvm::PatternMatch;

namespace {

/// A byte of a word, or of a vector of four, extended.
struct Byte {
    Value *Word;
    unsigned Index;
    bool IsSigned;
};

std::optional<Byte> byteAt(Value *Word, uint64_t Shift, bool IsSigned) {
    if (Word->getType()->getPrimitiveSizeInBits() != 32 || Shift % 8 || Shift > 24)
        return std::nullopt;
    return Byte{Word, unsigned(Shift / 8), IsSigned};
}

std::optional<Byte> lowByteOf(Value *V, bool IsSigned) {
    Value *Word = nullptr;
    uint64_t Number = 0;
    if (match(V, m_ExtractElt(m_Value(Word), m_ConstantInt(Number))) &&
        V->getType()->isIntegerTy(8)) {
        match(Word, m_BitCast(m_Value(Word)));
        return byteAt(Word, 8 * Number, IsSigned);
    }
    match(V, m_Trunc(m_Value(V)));
    if (!V->getType()->isIntegerTy())
        return std::nullopt;
    return match(V, m_Shr(m_Value(Word), m_ConstantInt(Number))) ? byteAt(Word, Number, IsSigned)
                                                                 : byteAt(V, 0, IsSigned);
}

std::optional<Byte> byteOf(Value *V) {
    Value *From = nullptr;
    uint64_t Shift = 0;
    if (match(V, m_ZExtOrSExt(m_Value(From))) && From->getType()->isIntegerTy(8))
        return lowByteOf(From, isa<SExtInst>(V));
    if (match(V, m_And(m_Value(From), m_SpecificInt(0xff))))
        return lowByteOf(From, false);
    if (!V->getType()->isIntegerTy(32))
        return std::nullopt;
    if (match(V, m_AShr(m_Shl(m_Value(From), m_ConstantInt(Shift)), m_SpecificInt(24))))
        return byteAt(From, 24 - Shift, true);
    if (match(V, m_Shr(m_Value(From), m_SpecificInt(24))))
        return byteAt(From, 24, Operator::getOpcode(V) == Instruction::AShr);
    return std::nullopt;
}

/// Terms that one instruction can add up: the bytes of a word, each times the same byte of another
/// word or times a constant.
struct Bundle {
    std::array<Value *, WordBytes> Terms{};
    std::array<int32_t, WordBytes> Weights{};
};
/// The two words, the second null for constants, and the number of their Operation::Dot.
using Key = std::tuple<Value *, Value *, unsigned>;

class Sum {
  public:
    explicit Sum(Instruction &Root) : Root(Root), B(&Root) {
        for (SmallVector<Value *> Work(Root.operands()); !Work.empty();) {
            Value *Term = Work.pop_back_val();
            if (isInnerSum(*Term))
                append_range(Work, cast<Instruction>(Term)->operands());
            else if (!join(Term))
                Others.push_back(Term);
        }
    }

    static bool isSum(const Value &V) {
        return V.getType()->isIntegerTy(32) && isa<Instruction>(V) &&
               match(&V, m_AddLike(m_Value(), m_Value()));
    }
    static bool isInnerSum(const Value &V) {
        return isSum(V) && V.hasOneUse() && isSum(*V.user_back()) &&
               cast<Instruction>(V).getParent() == cast<Instruction>(V.user_back())->getParent();
    }

    void rebuild() {
        if (none_of(Bundles, [](auto &Entry) { return pays(Entry.first, Entry.second); }))
            return;
        for (auto &[Words, Each] : Bundles)
            if (!pays(Words, Each))
                copy_if(Each.Terms, std::back_inserter(Others), [](Value *Term) { return Term; });
        Value *Total = nullptr;
        for (Value *Term : reverse(Others))
            Total = Total ? B.CreateAdd(Total, Term) : Term;
        // The terms were found last first, and their words should not all be live at once.
        for (auto &[Words, Each] : reverse(Bundles))
            if (pays(Words, Each))
                Total = createDot(Words, Each, Total ? Total : B.getInt32(0));
        Root.replaceAllUsesWith(Total);
        RecursivelyDeleteTriviallyDeadInstructions(&Root);
    }

  private:
    bool add(Key Words, unsigned Index, Value *Term, int32_t Weight) {
        Bundle &Each = Bundles[Words];
        if (Each.Terms[Index])
            return false;
        Each.Terms[Index] = Term;
        Each.Weights[Index] = Weight;
        return true;
    }

    bool joinWeighted(Value *Term, Value *Factor, int64_t Weight) {
        std::optional<Byte> A = byteOf(Factor);
        return A && Weight >= INT8_MIN && Weight <= UINT8_MAX &&
               add({A->Word, nullptr, 2 * A->IsSigned}, A->Index, Term, Weight);
    }

    /// The optimiser may have made a product in 16 bits, which hold it if it is extended rightly.
    bool joinProduct(Value *Term) {
        Value *Product = Term, *Left = nullptr, *Right = nullptr;
        match(Term, m_ZExtOrSExt(m_Value(Product)));
        if (!match(Product, m_Mul(m_Value(Left), m_Value(Right))))
            return false;
        std::optional<Byte> X = byteOf(Left), Y = byteOf(Right);
        if (!X || !Y || X->Index != Y->Index ||
            (Product != Term && (!Product->getType()->isIntegerTy(16) ||
                                 isa<SExtInst>(Term) != (X->IsSigned || Y->IsSigned))))
            return false;
        if (Bundles.contains({Y->Word, X->Word, 2 * Y->IsSigned + X->IsSigned}))
            std::swap(X, Y);
        return add({X->Word, Y->Word, 2 * X->IsSigned + Y->IsSigned}, X->Index, Term, 0xff);
    }

    bool join(Value *Term) {
        Value *Factor = nullptr;
        const APInt *Known = nullptr;
        if (match(Term, m_Mul(m_Value(Factor), m_APInt(Known))))
            return joinWeighted(Term, Factor, Known->getSExtValue());
        if (match(Term, m_Shl(m_Value(Factor), m_APInt(Known))))
            return joinWeighted(Term, Factor, int64_t(1) << Known->getLimitedValue(8));
        return joinProduct(Term) || joinWeighted(Term, Term, 1);
    }

    static bool hasNegativeWeight(const Bundle &Each) {
        return *min_element(Each.Weights) < 0;
    }
    static bool pays(const Key &Words, const Bundle &Each) {
        return count(Each.Terms, nullptr) <= 2 && (std::get<1>(Words) || !hasNegativeWeight(Each) ||
                                                   *max_element(Each.Weights) <= INT8_MAX);
    }

    /// With a second word, the weights are the mask of its bytes that count.
    Value *createDot(const Key &Words, const Bundle &Each, Value *Addend) {
        auto [First, Second, Signs] = Words;
        uint32_t Packed = 0;
        for (auto [Index, Weight] : enumerate(Each.Weights))
            Packed |= uint32_t(Weight & 0xff) << 8 * Index;
        Value *Factors = Second ? B.CreateAnd(B.CreateBitCast(Second, B.getInt32Ty()), Packed)
                                : B.getInt32(Packed);
        return createOperation(B, Operation::Dot, B.getInt32Ty(), Signs + hasNegativeWeight(Each),
                               {B.CreateBitCast(First, B.getInt32Ty()), Factors, Addend});
    }

    Instruction &Root;
    IRBuilder<> B;
    MapVector<Key, Bundle> Bundles;
    SmallVector<Value *> Others;
};

/// (float)byte * scale. The dot product puts the byte into the fraction of 2^23, and one fused
/// operation takes that off again and scales, with the same rounding.
void scaleByte(Instruction &I) {
    Value *Integer = nullptr, *Word = nullptr;
    const APFloat *Factor = nullptr;
    uint64_t Mask = 0;
    if (!I.getType()->isFloatTy() ||
        !match(&I, m_FMul(m_OneUse(m_UIToFP(m_Value(Integer))), m_APFloat(Factor))))
        return;
    float Scale = Factor->convertToFloat();
    std::optional<Byte> From = byteOf(Integer);
    if (!From && match(Integer, m_And(m_Value(Word), m_ConstantInt(Mask))) &&
        (Mask == 0xff00 || Mask == 0xff0000)) {
        From = byteAt(Word, countr_zero(Mask), false);
        Scale *= float(Mask / 0xff);
    }
    if (!From || From->IsSigned || !(Factor->convertToFloat() > 0x1p-64F && Scale < 0x1p64F))
        return;
    IRBuilder<> B(&I);
    Value *Biased = createOperation(B, Operation::Dot, B.getInt32Ty(), 0,
                                    {B.CreateBitCast(From->Word, B.getInt32Ty()),
                                     B.getInt32(1U << 8 * From->Index),
                                     B.getInt32(bit_cast<uint32_t>(0x1p23F))});
    I.replaceAllUsesWith(B.CreateIntrinsic(I.getType(), Intrinsic::fma,
                                           {B.CreateBitCast(Biased, I.getType()),
                                            ConstantFP::get(I.getType(), Scale),
                                            ConstantFP::get(I.getType(), -0x1p23F * Scale)}));
    RecursivelyDeleteTriviallyDeadInstructions(&I);
}

} // namespace

void heddle::prepareDotProducts(Module &M, const Machine &Target) {
    bool HasUnit = Target.has(HD_FEATURE_DOT_PRODUCT);
    for (unsigned Signs = 0; Signs < 4; ++Signs) {
        Function *Routine = M.getFunction("__heddle_dot_" + std::to_string(Signs));
        if (Routine)
            Routine->removeFnAttr(Attribute::NoInline);
        for (CallInst *Call : callsTo(HasUnit ? Routine : nullptr)) {
            IRBuilder<> B(Call);
            Call->replaceAllUsesWith(
                createOperation(B, Operation::Dot, B.getInt32Ty(), Signs,
                                {Call->getArgOperand(0), Call->getArgOperand(1), B.getInt32(0)}));
            Call->eraseFromParent();
        }
    }
    for (Function &F : M)
        if (HasUnit && !F.isDeclaration())
            F.addFnAttr(DotProductAttribute);
}

void heddle::findDotProducts(Module &M, const Machine &Target) {
    SmallVector<WeakVH> Roots;
    for (Function &F : M)
        if (!isLarge(F))
            for (Instruction &I : instructions(F))
                if (I.getOpcode() == Instruction::FMul ? Target.hasFPU()
                                                       : Sum::isSum(I) && !Sum::isInnerSum(I))
                    Roots.emplace_back(&I);
    for (Value *Root : Roots)
        if (Root && Sum::isSum(*Root))
            Sum(*cast<Instruction>(Root)).rebuild();
        else if (Root)
            scaleByte(*cast<Instruction>(Root));
}
