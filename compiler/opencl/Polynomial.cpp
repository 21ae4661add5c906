#include "compiler/opencl/Polynomial.h"
#include "llvm/ADT/MapVector.h"

using namespace heddle;

/// Room for a stencil's index in four dimensions, and a bound on the time that a value takes.
static constexpr unsigned MostTerms = 16, MostFactors = 4, DeepestExpansion = 64;

static void addTerm(Polynomial &Sum, const Monomial &Product, uint32_t Coefficient) {
    if ((Sum[Product] += Coefficient) == 0)
        Sum.erase(Product);
}

Polynomial heddle::operator+(Polynomial A, const Polynomial &B) {
    for (const auto &[Product, Coefficient] : B)
        addTerm(A, Product, Coefficient);
    return A;
}

Polynomial heddle::operator*(const Polynomial &A, const Polynomial &B) {
    Polynomial Result;
    for (const auto &[First, X] : A)
        for (const auto &[Second, Y] : B) {
            Monomial Product = First;
            append_range(Product, Second);
            sort(Product);
            addTerm(Result, Product, X * Y);
        }
    return Result;
}

Polynomial heddle::constant(uint32_t Value) {
    return Value ? Polynomial{{{}, Value}} : Polynomial{};
}

std::optional<unsigned> Expander::varyingFactor(const Monomial &Product) const {
    for (unsigned Number : Product)
        if (!Uniforms.isUniform(Factors[Number]))
            return Number;
    return std::nullopt;
}

ArrayRef<Instruction *> Expander::computing(const Polynomial &P) const {
    auto Found = Computing.find(P);
    return Found == Computing.end() ? ArrayRef<Instruction *>() : Found->second;
}

bool Expander::isManageable(const Polynomial &P) const {
    auto Varies = [&](unsigned Number) { return !Uniforms.isUniform(Factors[Number]); };
    return P.size() <= MostTerms && all_of(make_first_range(P), [&](const Monomial &Product) {
               return Product.size() <= MostFactors && count_if(Product, Varies) <= 1;
           });
}

/// A sum of IDs and counters has neighbours of the same terms. One of other results, such as the
/// steps of a division, would only be added up again for each use.
bool Expander::isSharedResult(const Instruction &I, const Polynomial &P) const {
    SmallDenseSet<unsigned> Results;
    for (const Monomial &Product : make_first_range(P))
        if (std::optional<unsigned> Number = varyingFactor(Product);
            Number && isa<BinaryOperator>(Factors[*Number]))
            Results.insert(*Number);
    return !I.hasOneUse() && Results.size() > 1;
}

Polynomial Expander::expand(Value *V, unsigned Depth) {
    if (auto *Known = dyn_cast<ConstantInt>(V))
        return constant(Known->getValue().sextOrTrunc(32).getZExtValue());
    if (std::optional<uint32_t> Address = fixedAddressOf(V, Layout))
        return constant(*Address);
    if (auto Found = Expanded.find(V); Found != Expanded.end())
        return Found->second;
    auto *I = dyn_cast<Instruction>(V);
    std::optional<Polynomial> Parts;
    if (I && Depth < DeepestExpansion && bitsOf(I) >= 32 && !I->getType()->isVectorTy())
        Parts = takeApart(*I, Depth + 1);
    if (Parts && isManageable(*Parts) && !isSharedResult(*I, *Parts)) {
        if (I->getOpcode() == Instruction::Or ||
            any_of(I->operands(), [&](Value *Operand) { return Conditional.contains(Operand); }))
            Conditional.insert(I);
        else
            Computing[*Parts].push_back(I);
    } else {
        Parts = Polynomial{{{unsigned(Factors.size())}, 1}};
        Factors.push_back(V);
    }
    return Expanded[V] = *Parts;
}

std::optional<Polynomial> Expander::takeApart(GEPOperator &Element, unsigned Depth) {
    MapVector<Value *, APInt> Indexed;
    APInt Bytes(32, 0);
    if (!Element.collectOffset(Layout, 32, Indexed, Bytes))
        return std::nullopt;
    Polynomial Sum = expand(Element.getPointerOperand(), Depth) + constant(Bytes.getZExtValue());
    for (auto &[Index, Scale] : Indexed) {
        if (bitsOf(Index) < 32)
            return std::nullopt;
        Sum = Sum + expand(Index, Depth) * constant(Scale.getZExtValue());
    }
    return Sum;
}

std::optional<Polynomial> Expander::takeApart(Instruction &I, unsigned Depth) {
    if (auto *Element = dyn_cast<GEPOperator>(&I))
        return takeApart(*Element, Depth);
    if (isa<ZExtInst, SExtInst, TruncInst, PtrToIntInst, IntToPtrInst>(I) &&
        bitsOf(I.getOperand(0)) >= 32)
        return expand(I.getOperand(0), Depth);
    if (!isa<BinaryOperator>(I))
        return std::nullopt;
    auto *Known = dyn_cast<ConstantInt>(I.getOperand(1));
    bool IsSum = I.getOpcode() == Instruction::Add ||
                 (I.getOpcode() == Instruction::Or && cast<PossiblyDisjointInst>(I).isDisjoint());
    bool IsScaled = I.getOpcode() == Instruction::Shl && Known && !Known->uge(32);
    bool IsInverted = I.getOpcode() == Instruction::Xor && Known && Known->isMinusOne();
    if (!IsSum && !IsScaled && !IsInverted && I.getOpcode() != Instruction::Sub &&
        I.getOpcode() != Instruction::Mul)
        return std::nullopt;
    Polynomial A = expand(I.getOperand(0), Depth), B = expand(I.getOperand(1), Depth);
    return IsSum                               ? A + B
           : IsScaled                          ? A * constant(1u << Known->getZExtValue())
           : IsInverted                        ? B + A * constant(-1)
           : I.getOpcode() == Instruction::Sub ? A + B * constant(-1)
                                               : A * B;
}
