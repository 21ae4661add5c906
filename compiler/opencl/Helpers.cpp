// Replaces the operations that the machine lacks by calls to library/helpers.
//
//   %q = udiv i32 %a, %b   ->   %q = call i32 @__heddle_udiv32(i32 %a, i32 %b)
//
// Doing it here, not during instruction selection, lets helpers be inlined and their work be shared
// and hoisted. Helpers take and return floats as their bits. Those of doubles have d_ in
// front of the same names.
#include "compiler/opencl/OpenCL.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace heddle;

namespace {

constexpr StringRef HelperPrefix = "__heddle_";

bool usesDoubles(const Instruction &I) {
    auto IsDouble = [](const Value *V) { return V->getType()->getScalarType()->isDoubleTy(); };
    return IsDouble(&I) || any_of(I.operands(), IsDouble);
}

class HelperCalls {
  public:
    /// No unit is of use to a double.
    HelperCalls(Instruction &I, const Machine &Target, bool SoftFloat)
        : I(I), B(&I), OfDoubles(usesDoubles(I)),
          Target{Target.Registers, OfDoubles ? 0 : Target.Features},
          SoftFloat(SoftFloat || OfDoubles) {}

    /// The instruction's replacement, or null if it can stay.
    Value *lower() {
        if (auto *Memory = dyn_cast<MemIntrinsic>(&I))
            return lowerMemory(*Memory);
        if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
            return lowerIntrinsic(Intrinsic->getIntrinsicID());
        switch (I.getOpcode()) {
        case Instruction::UDiv:
        case Instruction::SDiv:
        case Instruction::URem:
        case Instruction::SRem:
            return lowerDivision();
        case Instruction::FAdd:
        case Instruction::FSub:
        case Instruction::FMul:
            return SoftFloat ? callAlike(I.getOpcodeName()) : nullptr;
        case Instruction::FDiv:
            return eachElement(&HelperCalls::divideFloats);
        case Instruction::FRem:
        case Instruction::FPExt:
        case Instruction::FPTrunc:
            return callAlike(I.getOpcodeName());
        case Instruction::FCmp:
            return SoftFloat ? eachElement(&HelperCalls::compare) : nullptr;
        case Instruction::FPToSI:
        case Instruction::FPToUI:
            return eachElement(&HelperCalls::toInteger);
        case Instruction::SIToFP:
        case Instruction::UIToFP:
            return SoftFloat || operandBits() > 32 ? eachElement(&HelperCalls::toFloat) : nullptr;
        default:
            return nullptr;
        }
    }

  private:
    using Values = ArrayRef<Value *>;

    unsigned operandBits() const {
        return I.getOperand(0)->getType()->getScalarSizeInBits();
    }
    Type *resultElement() const {
        return I.getType()->getScalarType();
    }
    Type *bitsOf(Type *T) {
        return T->isFloatingPointTy() ? B.getIntNTy(T->getScalarSizeInBits()) : T;
    }
    Type *wordsFor(unsigned Bits) {
        if (Bits > 64)
            failAt(I, "integers wider than 64 bits cannot be divided or converted; use long");
        return Bits > 32 ? B.getInt64Ty() : B.getInt32Ty();
    }

    Value *call(const Twine &Name, Type *Result, Values Operands) {
        SmallVector<Value *, 3> Arguments;
        SmallVector<Type *, 3> Types;
        for (Value *Operand : Operands) {
            Arguments.push_back(B.CreateBitCast(Operand, bitsOf(Operand->getType())));
            Types.push_back(Arguments.back()->getType());
        }
        FunctionCallee Helper = I.getModule()->getOrInsertFunction(
            (HelperPrefix + (OfDoubles ? "d_" : "") + Name).str(),
            FunctionType::get(bitsOf(Result), Types, false));
        return B.CreateBitCast(B.CreateCall(Helper, Arguments), Result);
    }

    Value *eachElement(function_ref<Value *(Values)> Scalar) {
        auto *Call = dyn_cast<CallInst>(&I);
        SmallVector<Value *, 3> Operands(Call ? Call->args() : I.operands());
        auto *Vector = dyn_cast<FixedVectorType>(I.getType());
        if (!Vector)
            return Scalar(Operands);
        Value *Result = PoisonValue::get(Vector);
        for (uint64_t Index = 0; Index < Vector->getNumElements(); ++Index) {
            auto Elements = map_to_vector(
                Operands, [&](Value *Operand) { return B.CreateExtractElement(Operand, Index); });
            Result = B.CreateInsertElement(Result, Scalar(Elements), Index);
        }
        return Result;
    }
    Value *eachElement(Value *(HelperCalls::*Scalar)(Values)) {
        return eachElement([&](Values Operands) { return (this->*Scalar)(Operands); });
    }
    Value *callAlike(StringRef Name) {
        return eachElement([&](Values Operands) { return call(Name, resultElement(), Operands); });
    }

    // The code generator divides words by constants with a multiplication.
    Value *lowerDivision() {
        bool IsSigned = I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::SRem;
        Type *Wide = wordsFor(operandBits());
        auto *Known = dyn_cast<ConstantInt>(I.getOperand(1));
        if (Known && (I.getType()->isIntegerTy(32) || Known->getValue().isPowerOf2()))
            return nullptr;
        return eachElement([&](Values Operands) {
            Value *X = B.CreateIntCast(Operands[0], Wide, IsSigned);
            Value *Y = B.CreateIntCast(Operands[1], Wide, IsSigned);
            Value *Result =
                isa<ConstantInt>(Y) && Wide->isIntegerTy(32)
                    ? B.CreateBinOp(Instruction::BinaryOps(I.getOpcode()), X, Y)
                    : call(I.getOpcodeName() + utostr(Wide->getIntegerBitWidth()), Wide, {X, Y});
            return B.CreateTrunc(Result, resultElement());
        });
    }

    StringRef rootHelper() const {
        return Target.has(HD_FEATURE_SPECIAL_FUNCTIONS) ? "sqrt_seeded" : "sqrt";
    }

    // A root comes before its uses, so it is a call by now.
    Value *divideFloats(Values Operands) {
        bool HasSeeds = Target.has(HD_FEATURE_SPECIAL_FUNCTIONS);
        StringRef Suffix = I.hasApproxFunc() && !OfDoubles ? "_relaxed" : HasSeeds ? "_seeded" : "";
        auto *Cast = dyn_cast<BitCastInst>(Operands[1]);
        auto *Root = Cast ? dyn_cast<CallInst>(Cast->getOperand(0)) : nullptr;
        if (Target.hasFPU() && Root &&
            Root->getCalledOperand()->getName() == (HelperPrefix + rootHelper()).str())
            return call("fdiv_by_root" + Suffix, resultElement(),
                        {Operands[0], Root->getArgOperand(0)});
        if (!I.hasApproxFunc() && I.hasMetadata(SharedDivisorMetadata))
            Suffix = "";
        return call("fdiv" + Suffix, resultElement(), Operands);
    }

    // The helper's result has one of the four bits that make up LLVM's predicates.
    Value *compare(Values Operands) {
        Value *Relation = call("fcmp", B.getInt32Ty(), Operands);
        return B.CreateIsNotNull(B.CreateAnd(Relation, cast<FCmpInst>(I).getPredicate()));
    }

    // Only the helpers have these; Poison.cpp has replaced the others in the same way.
    Value *toInteger(Values Operands) {
        Type *Wide = wordsFor(resultElement()->getIntegerBitWidth());
        auto Id = isa<FPToSIInst>(I) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
        return B.CreateTrunc(B.CreateIntrinsic(Wide, Id, Operands), resultElement());
    }

    Value *toFloat(Values Operands) {
        bool IsSigned = isa<SIToFPInst>(I);
        Type *Wide = wordsFor(operandBits());
        return call((IsSigned ? "itof" : "utof") + utostr(Wide->getIntegerBitWidth()),
                    resultElement(), B.CreateIntCast(Operands[0], Wide, IsSigned));
    }

    Value *lowerSaturation(bool IsSigned) {
        unsigned Bits = resultElement()->getIntegerBitWidth();
        if (Bits == 32 && !SoftFloat)
            return nullptr;
        if (Bits >= 32)
            return callAlike((IsSigned ? "ftoi" : "ftou") + utostr(Bits));
        Type *Wide = I.getType()->getWithNewBitWidth(32);
        Value *Result =
            B.CreateIntrinsic(Wide, cast<IntrinsicInst>(I).getIntrinsicID(), I.getOperand(0));
        if (IsSigned)
            Result = B.CreateBinaryIntrinsic(Intrinsic::smax, Result,
                                             ConstantInt::getSigned(Wide, minIntN(Bits)));
        Result = B.CreateBinaryIntrinsic(IsSigned ? Intrinsic::smin : Intrinsic::umin, Result,
                                         ConstantInt::get(Wide, maxUIntN(Bits - IsSigned)));
        return B.CreateTrunc(Result, I.getType());
    }

    Value *lowerIntrinsic(Intrinsic::ID Id) {
        switch (Id) {
        case Intrinsic::canonicalize:
            // The optimiser is done with the guards of Floats.cpp.
            return I.getOperand(0);
        case Intrinsic::fma:
            return SoftFloat ? callAlike("fma") : nullptr;
        case Intrinsic::fptosi_sat:
        case Intrinsic::fptoui_sat:
            return lowerSaturation(Id == Intrinsic::fptosi_sat);
        case Intrinsic::nearbyint:
        case Intrinsic::roundeven:
            return callAlike("rint");
        case Intrinsic::sqrt:
            return callAlike(rootHelper());
        case Intrinsic::floor:
        case Intrinsic::ceil:
        case Intrinsic::trunc:
        case Intrinsic::rint:
        case Intrinsic::round:
            return callAlike(Intrinsic::getBaseName(Id).split('.').second);
        case Intrinsic::minnum:
        case Intrinsic::maxnum:
            return Target.hasFPU() ? nullptr
                                   : callAlike(Id == Intrinsic::minnum ? "minnum" : "maxnum");
        default:
            return nullptr;
        }
    }

    Value *lowerMemory(MemIntrinsic &Memory) {
        auto *Transfer = dyn_cast<MemTransferInst>(&Memory);
        Align Unit = std::min(Memory.getDestAlign().valueOrOne(), Align(WordBytes));
        if (Transfer)
            Unit = std::min(Unit, Transfer->getSourceAlign().valueOrOne());
        auto *Known = dyn_cast<ConstantInt>(Memory.getLength());
        if (Known && Known->getZExtValue() <= MaxInlineAccesses * Unit.value())
            return nullptr;
        auto Flat = [&](Value *Pointer) { return B.CreateAddrSpaceCast(Pointer, B.getPtrTy()); };
        Value *From = Transfer ? Flat(Transfer->getRawSource())
                               : B.CreateZExt(Memory.getArgOperand(1), B.getInt32Ty());
        bool ByWords = Unit == WordBytes && Known && Known->getZExtValue() % WordBytes == 0;
        StringRef Verb = !Transfer ? "fill" : isa<MemMoveInst>(Transfer) ? "move" : "copy";
        return call(Verb + (ByWords ? "_uint" : "_uchar"), B.getVoidTy(),
                    {Flat(Memory.getRawDest()), From,
                     B.CreateZExtOrTrunc(Memory.getLength(), B.getInt32Ty())});
    }

    Instruction &I;
    IRBuilder<> B;
    bool OfDoubles;
    Machine Target;
    bool SoftFloat;
};

bool replaceOperations(Module &M, const Machine &Target, bool SoftFloat) {
    bool Changed = false;
    for (Function &F : M)
        for (Instruction &I : make_early_inc_range(instructions(F)))
            if (Value *Replacement = HelperCalls(I, Target, SoftFloat).lower()) {
                I.replaceAllUsesWith(Replacement);
                I.eraseFromParent();
                Changed = true;
            }
    return Changed;
}

} // namespace

void heddle::lowerToHelpers(Module &M, const Machine &Target, bool SoftFloat, bool MayInline) {
    // Replacements and helpers may need helpers in their turn.
    while (replaceOperations(M, Target, SoftFloat))
        linkHelpers(M, Target);
    auto IsHelper = [](const Function &F) {
        return F.getName().starts_with(HelperPrefix) && !F.isDeclaration();
    };
    for (Function &F : make_filter_range(M, IsHelper))
        F.setLinkage(GlobalValue::InternalLinkage);
    if (MayInline) {
        inlineRequired(M);
        inlineWhatFits(M, [&](const Function &F) {
            return IsHelper(F) && !F.hasFnAttribute(Attribute::NoInline);
        });
    }
    inlineRequired(M);
}
