// Translates uniform values from LLVM's instructions to the few operations of hw/abi/uniforms.h.
#include "compiler/opencl/Uniformity.h"
#include "llvm/ADT/MapVector.h"

using namespace heddle;

static constexpr uint32_t FloatSign = 0x80000000, FloatOne = 0x3f800000;

UniformTable::UniformTable(Kernel &K, const DataLayout &Layout) : Rows(K.Uniforms), Layout(Layout) {
    for (auto [Index, Row] : enumerate(Rows))
        Indices[{Row.operation, Row.bits, Row.operands[0], Row.operands[1], Row.operands[2]}] =
            Index;
}

uint32_t UniformTable::row(uint32_t Operation, unsigned Bits, uint32_t A, uint32_t B, uint32_t C) {
    auto [Entry, IsNew] = Indices.try_emplace({Operation, Bits, A, B, C}, Rows.size());
    if (IsNew)
        Rows.push_back({Operation, Bits, {A, B, C}});
    return Entry->second;
}

uint32_t UniformTable::number(uint64_t Value) {
    return row(HD_UNIFORM_NUMBER, Hi_32(Value) ? 64 : 32, Lo_32(Value), Hi_32(Value));
}

/// A word that a uniform sets stands for that uniform, so that the word can be given up later.
uint32_t UniformTable::bankWord(unsigned Word) {
    for (const hd_binary_uniform &Row : Rows)
        if (Row.operation == HD_UNIFORM_SET && Row.operands[0] == Word) {
            uint32_t Source = Row.operands[1];
            return Rows[Source].bits <= 32 ? Source : row(HD_UNIFORM_OR, 32, Source, Source);
        }
    return row(HD_UNIFORM_GET, 32, Word);
}

uint32_t UniformTable::rowOf(const Value *V) {
    if (const auto *Integer = dyn_cast<ConstantInt>(V))
        return number(Integer->getZExtValue());
    if (const auto *Float = dyn_cast<ConstantFP>(V))
        return number(Float->getValueAPF().bitcastToAPInt().getZExtValue());
    if (std::optional<uint32_t> Address = fixedAddressOf(V, Layout))
        return number(*Address);
    if (!Translated.contains(V)) {
        uint32_t Row = translate(*cast<Instruction>(V));
        Translated[V] = Row;
    }
    return Translated[V];
}

uint32_t UniformTable::signExtended(uint32_t Row, unsigned From, unsigned To) {
    if (From >= To)
        return Row;
    uint32_t Shift = number(To - From);
    return row(HD_UNIFORM_SRA, To, row(HD_UNIFORM_SHL, To, Row, Shift), Shift);
}

uint32_t UniformTable::compare(CmpInst::Predicate Predicate, unsigned Bits, uint32_t A,
                               uint32_t B) {
    if (ICmpInst::isGT(Predicate))
        return compare(CmpInst::getSwappedPredicate(Predicate), Bits, B, A);
    if (Predicate == CmpInst::ICMP_EQ)
        return row(HD_UNIFORM_SEQ, Bits, A, B);
    if (ICmpInst::isLT(Predicate))
        return row(CmpInst::isSigned(Predicate) ? HD_UNIFORM_SLT : HD_UNIFORM_SLTU, Bits, A, B);
    uint32_t Opposite = compare(CmpInst::getInversePredicate(Predicate), Bits, A, B);
    return row(HD_UNIFORM_XOR, 1, Opposite, number(1));
}

uint32_t UniformTable::translateAddress(const GetElementPtrInst &Element) {
    MapVector<Value *, APInt> Indexed;
    APInt Bytes(32, 0);
    Element.collectOffset(Layout, 32, Indexed, Bytes);
    uint32_t Sum = rowOf(Element.getPointerOperand());
    for (auto &[Index, Scale] : Indexed) {
        uint32_t Count = signExtended(rowOf(Index), bitsOf(Index), 32);
        if (!Scale.isOne())
            Count = row(HD_UNIFORM_MUL, 32, Count, number(Scale.getZExtValue()));
        Sum = row(HD_UNIFORM_ADD, 32, Sum, Count);
    }
    return Bytes.isZero() ? Sum : row(HD_UNIFORM_ADD, 32, Sum, number(Bytes.getZExtValue()));
}

uint32_t UniformTable::translateCall(const CallInst &Call) {
    if (std::optional<unsigned> Word = bankWordOf(&Call))
        return bankWord(*Word);
    if (isApart(&Call)) {
        uint64_t Pair = cast<ConstantInt>(Call.getArgOperand(0))->getZExtValue();
        return row(HD_UNIFORM_APART, 1, Lo_32(Pair), Hi_32(Pair));
    }
    std::array<uint32_t, 3> Operands{};
    transform(Call.args(), Operands.begin(), [&](const Value *V) { return rowOf(V); });
    auto [A, B, C] = Operands;
    unsigned Bits = bitsOf(&Call);
    auto Pick = [&](CmpInst::Predicate Predicate, uint32_t X, uint32_t Y) {
        return row(HD_UNIFORM_SEL, Bits, X, Y, compare(Predicate, Bits, X, Y));
    };
    switch (Intrinsic::ID Id = Call.getIntrinsicID()) {
    case Intrinsic::canonicalize:
        return A;
    case Intrinsic::usub_sat:
        return row(HD_UNIFORM_SUB, Bits, Pick(CmpInst::ICMP_UGT, A, B), B);
    case Intrinsic::abs:
        return Pick(CmpInst::ICMP_SGT, A, row(HD_UNIFORM_SUB, Bits, number(0), A));
    case Intrinsic::fabs:
        return row(HD_UNIFORM_AND, 32, A, number(~FloatSign));
    case Intrinsic::copysign: {
        uint32_t Difference = row(HD_UNIFORM_XOR, 32, A, B);
        return row(HD_UNIFORM_XOR, 32, A, row(HD_UNIFORM_AND, 32, Difference, number(FloatSign)));
    }
    case Intrinsic::ctlz:
        return row(HD_UNIFORM_CLZ, Bits, A);
    case Intrinsic::fma:
        return row(HD_UNIFORM_FMA, 32, A, B, C);
    case Intrinsic::sqrt:
        return row(HD_UNIFORM_FSQRT, 32, A);
    case Intrinsic::fptosi_sat:
        return row(HD_UNIFORM_FTOI, 32, A);
    case Intrinsic::fptoui_sat:
        return row(HD_UNIFORM_FTOU, 32, A);
    default:
        return Pick(MinMaxIntrinsic::getPredicate(Id), A, B);
    }
}

static std::optional<uint32_t> sameOperation(unsigned Opcode) {
    static const std::map<unsigned, uint32_t> Operations = {
        {Instruction::Add, HD_UNIFORM_ADD},   {Instruction::Sub, HD_UNIFORM_SUB},
        {Instruction::Mul, HD_UNIFORM_MUL},   {Instruction::UDiv, HD_UNIFORM_UDIV},
        {Instruction::SDiv, HD_UNIFORM_SDIV}, {Instruction::And, HD_UNIFORM_AND},
        {Instruction::Or, HD_UNIFORM_OR},     {Instruction::Xor, HD_UNIFORM_XOR},
        {Instruction::Shl, HD_UNIFORM_SHL},   {Instruction::LShr, HD_UNIFORM_SHR},
        {Instruction::AShr, HD_UNIFORM_SRA},  {Instruction::FDiv, HD_UNIFORM_FDIV},
        {Instruction::Load, HD_UNIFORM_LOAD}, {Instruction::UIToFP, HD_UNIFORM_UTOF}};
    auto Found = Operations.find(Opcode);
    return Found == Operations.end() ? std::nullopt : std::optional(Found->second);
}

uint32_t UniformTable::translate(const Instruction &I) {
    if (const auto *Call = dyn_cast<CallInst>(&I))
        return translateCall(*Call);
    if (const auto *Element = dyn_cast<GetElementPtrInst>(&I))
        return translateAddress(*Element);
    std::array<uint32_t, 3> Operands{};
    transform(I.operands(), Operands.begin(), [&](const Value *V) { return rowOf(V); });
    auto [A, B, C] = Operands;
    unsigned Bits = bitsOf(&I), OperandBits = bitsOf(I.getOperand(0));
    if (std::optional<uint32_t> Same = sameOperation(I.getOpcode()))
        return row(*Same, Bits, A, B);
    switch (I.getOpcode()) {
    case Instruction::URem:
    case Instruction::SRem: {
        uint32_t Quotient =
            row(I.getOpcode() == Instruction::URem ? HD_UNIFORM_UDIV : HD_UNIFORM_SDIV, Bits, A, B);
        return row(HD_UNIFORM_SUB, Bits, A, row(HD_UNIFORM_MUL, Bits, Quotient, B));
    }
    case Instruction::ICmp:
        return compare(cast<ICmpInst>(I).getPredicate(), OperandBits, A, B);
    case Instruction::Select:
        return row(HD_UNIFORM_SEL, Bits, B, C, A);
    case Instruction::SExt:
        return signExtended(A, OperandBits, Bits);
    case Instruction::SIToFP:
        return row(HD_UNIFORM_ITOF, 32, signExtended(A, OperandBits, 32));
    case Instruction::FNeg:
        return row(HD_UNIFORM_XOR, 32, A, number(FloatSign));
    // As in the FMA unit, a sum is a product with one, and a product is a sum with minus zero.
    case Instruction::FAdd:
        return row(HD_UNIFORM_FMA, 32, B, number(FloatOne), A);
    case Instruction::FSub:
        return row(HD_UNIFORM_FMA, 32, B, number(FloatOne | FloatSign), A);
    case Instruction::FMul:
        return row(HD_UNIFORM_FMA, 32, A, B, number(FloatSign));
    case Instruction::FCmp:
        // LLVM's predicates have the four bits of the machine's comparisons.
        return row(HD_UNIFORM_FCMP, 32, A, B, cast<FCmpInst>(I).getPredicate());
    default:
        // The rest keep the bits that the result has room for.
        return Bits < OperandBits ? row(HD_UNIFORM_OR, Bits, A, A) : A;
    }
}
