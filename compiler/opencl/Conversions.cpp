// Defines convert_<type>[_sat][_<rounding>] from its name. There are nearly 5,000 of these, and a
// library that held them all would slow every build. Also shortens those that round a float.
#include "compiler/opencl/OpenCL.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace heddle;

namespace {

enum class Rounding { Nearest, Zero, Up, Down };

struct Conversion {
    bool FromSigned, ToSigned, Saturates;
    Rounding Mode;
};

/// Reads a name such as "convert_uchar4_sat_rte(unsigned int vector[4])".
std::optional<Conversion> conversionOf(const Function &F) {
    std::string Demangled = demangle(F.getName());
    auto [Name, Parameter] = StringRef(Demangled).split('(');
    if (!Name.consume_front("convert_") || Parameter.empty() || F.arg_size() != 1)
        return std::nullopt;
    StringRef To = Name.take_while([](char C) { return C >= 'a' && C <= 'z'; });
    if (!is_contained(
            {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"},
            To))
        return std::nullopt;
    Rounding Mode = To == "float" || To == "double" ? Rounding::Nearest : Rounding::Zero;
    for (auto [Index, Suffix] : enumerate(std::array{"_rte", "_rtz", "_rtp", "_rtn"}))
        if (Name.ends_with(Suffix))
            Mode = Rounding(Index);
    return Conversion{!Parameter.starts_with("unsigned"), !To.starts_with("u"),
                      Name.contains("_sat"), Mode};
}

Value *integerToInteger(IRBuilder<> &B, Value *X, Type *To, const Conversion &C) {
    unsigned FromBits = X->getType()->getScalarSizeInBits(), ToBits = To->getScalarSizeInBits();
    if (C.Saturates && C.FromSigned && (!C.ToSigned || ToBits < FromBits))
        X = B.CreateBinaryIntrinsic(
            Intrinsic::smax, X,
            ConstantInt::getSigned(X->getType(), C.ToSigned ? minIntN(ToBits) : 0));
    if (C.Saturates && ToBits - C.ToSigned < FromBits - C.FromSigned)
        X = B.CreateBinaryIntrinsic(C.FromSigned ? Intrinsic::smin : Intrinsic::umin, X,
                                    ConstantInt::get(X->getType(), maxUIntN(ToBits - C.ToSigned)));
    return B.CreateIntCast(X, To, C.FromSigned);
}

// Saturating costs nothing for words, and gives the others a defined result.
Value *floatToInteger(IRBuilder<> &B, Value *X, Type *To, const Conversion &C) {
    if (C.Mode != Rounding::Zero)
        X = B.CreateUnaryIntrinsic(C.Mode == Rounding::Up     ? Intrinsic::ceil
                                   : C.Mode == Rounding::Down ? Intrinsic::floor
                                                              : Intrinsic::rint,
                                   X);
    return B.CreateIntrinsic(To, C.ToSigned ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, X);
}

// Cut to the precision, the magnitude converts exactly. The next float up has the next bit pattern.
Value *integerToFloat(IRBuilder<> &B, Value *X, Type *To, const Conversion &C) {
    Type *From = X->getType();
    unsigned Precision = To->getScalarType()->getFPMantissaWidth();
    if (C.Mode == Rounding::Nearest || From->getScalarSizeInBits() <= Precision)
        return C.FromSigned ? B.CreateSIToFP(X, To) : B.CreateUIToFP(X, To);

    Value *IsNegative =
        C.FromSigned ? B.CreateIsNeg(X) : ConstantInt::getFalse(CmpInst::makeCmpResultType(From));
    Value *Magnitude = B.CreateSelect(IsNegative, B.CreateNeg(X), X);
    Value *Zeros = B.CreateBinaryIntrinsic(Intrinsic::ctlz, B.CreateOr(Magnitude, 1), B.getTrue());
    Value *Lost = B.CreateAnd(
        Magnitude, B.CreateLShr(B.CreateLShr(Constant::getAllOnesValue(From), Precision), Zeros));
    Value *Result = B.CreateUIToFP(B.CreateSub(Magnitude, Lost), To);
    if (C.Mode != Rounding::Zero) {
        Type *Words = From->getWithNewBitWidth(To->getScalarSizeInBits());
        Value *IsAway = C.Mode == Rounding::Down ? IsNegative : B.CreateNot(IsNegative);
        Value *Step = B.CreateZExt(B.CreateAnd(IsAway, B.CreateIsNotNull(Lost)), Words);
        Result = B.CreateBitCast(B.CreateAdd(B.CreateBitCast(Result, Words), Step), To);
    }
    return B.CreateSelect(IsNegative, B.CreateFNeg(Result), Result);
}

// The nearest float is at most one bit pattern from the one that is wanted.
Value *floatToFloat(IRBuilder<> &B, Value *X, Type *To, const Conversion &C) {
    Value *Nearest = B.CreateFPCast(X, To);
    if (C.Mode == Rounding::Nearest ||
        To->getScalarSizeInBits() >= X->getType()->getScalarSizeInBits())
        return Nearest;
    Type *Words = To->getWithNewType(B.getInt32Ty());
    Value *Bits = B.CreateBitCast(Nearest, Words);
    Value *IsAway = C.Mode == Rounding::Zero ? ConstantInt::getFalse(CmpInst::makeCmpResultType(To))
                    : C.Mode == Rounding::Down ? B.CreateIsNeg(Bits)
                                               : B.CreateIsNotNeg(Bits);
    Value *Got = B.CreateUnaryIntrinsic(Intrinsic::fabs, B.CreateFPExt(Nearest, X->getType()));
    Value *Exact = B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
    Value *Step = B.CreateSelect(IsAway, B.CreateZExt(B.CreateFCmpOLT(Got, Exact), Words),
                                 B.CreateSExt(B.CreateFCmpOGT(Got, Exact), Words));
    return B.CreateBitCast(B.CreateAdd(Bits, Step), To);
}

IntrinsicInst *unguarded(Value *V) {
    auto *Call = dyn_cast<IntrinsicInst>(V);
    bool IsGuard = Call && Call->getIntrinsicID() == Intrinsic::canonicalize;
    return IsGuard ? unguarded(Call->getArgOperand(0)) : Call;
}

/// The integer that `Convert` makes of a rounded float, with no care for the sign of a zero or for
/// floats too large for it. Null if there is no shorter way.
Value *convertDirectly(IntrinsicInst &Convert, const IntrinsicInst &Rounding) {
    IRBuilder<> B(&Convert);
    Value *X = Rounding.getArgOperand(0);
    Type *To = Convert.getType();
    auto Cut = [&](Value *V) { return B.CreateIntrinsic(To, Convert.getIntrinsicID(), V); };
    bool IsSigned = Convert.getIntrinsicID() == Intrinsic::fptosi_sat;
    Intrinsic::ID Mode = Rounding.getIntrinsicID();
    if (Mode == Intrinsic::trunc || (Mode == Intrinsic::floor && !IsSigned))
        return Cut(X);
    static constexpr Intrinsic::ID Modes[] = {Intrinsic::rint, Intrinsic::round, Intrinsic::floor,
                                              Intrinsic::ceil};
    const auto *Found = find(Modes, Mode);
    unsigned Bits = To->getScalarSizeInBits();
    if (Found == std::end(Modes) || To->isVectorTy() || !X->getType()->isFloatTy() ||
        Bits - IsSigned > 31)
        return nullptr;
    Value *Whole = createOperation(B, Operation::Round, B.getInt32Ty(), Found - Modes,
                                   B.CreateBitCast(X, B.getInt32Ty()));
    return integerToInteger(B, Whole, To, {true, IsSigned, /*Saturates=*/true, Rounding::Zero});
}

} // namespace

void heddle::shortenConversions(Module &M) {
    for (Function &F : M) {
        if (!is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, F.getIntrinsicID()))
            continue;
        for (CallInst *Convert : callsTo(&F)) {
            IntrinsicInst *Rounding = unguarded(Convert->getArgOperand(0));
            if (!Rounding || Rounding->arg_size() != 1 ||
                !Rounding->getType()->getScalarType()->isFloatTy())
                continue;
            if (Value *Result = convertDirectly(*cast<IntrinsicInst>(Convert), *Rounding)) {
                Convert->replaceAllUsesWith(Result);
                Convert->eraseFromParent();
            }
        }
    }
}

void heddle::defineConversions(Module &M) {
    for (Function &F : M) {
        std::optional<Conversion> C = F.isDeclaration() ? conversionOf(F) : std::nullopt;
        if (!C)
            continue;
        IRBuilder<> B(BasicBlock::Create(M.getContext(), "", &F));
        Value *X = F.getArg(0);
        Type *To = F.getReturnType();
        if (X->getType()->isIntOrIntVectorTy())
            X = (To->isIntOrIntVectorTy() ? integerToInteger : integerToFloat)(B, X, To, *C);
        else
            X = (To->isIntOrIntVectorTy() ? floatToInteger : floatToFloat)(B, X, To, *C);
        B.CreateRet(X);
        F.setLinkage(GlobalValue::LinkOnceODRLinkage);
        F.addFnAttr(Attribute::AlwaysInline);
    }
}
