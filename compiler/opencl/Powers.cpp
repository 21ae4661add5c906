// Turns a power with a small whole or half exponent into multiplications.
//
//   pow(x, 3.0f)   ->   x * (x * x)
//
// Only literal exponents count, so that the result's bits do not depend on the optimiser.
#include "compiler/opencl/OpenCL.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <cmath>

using namespace heddle;

/// Each factor adds up to an ulp to the error, and OpenCL allows 16. A reciprocal or a root has
/// an error of its own, of which a reciprocal root's counts thrice.
static constexpr float Highest = 16, Lowest = -8, HighestWithRoot = 7.5, LowestWithRoot = -1.5;

static std::optional<float> literalIn(Value *Exponent) {
    auto *Literal = dyn_cast<Constant>(Exponent);
    if (Literal && Literal->getType()->isVectorTy())
        Literal = Literal->getSplatValue();
    if (auto *Number = dyn_cast_or_null<ConstantFP>(Literal))
        return Number->getValue().convertToFloat();
    if (auto *Number = dyn_cast_or_null<ConstantInt>(Literal))
        return Number->getSExtValue();
    return std::nullopt;
}

/// By repeated squaring, for a positive count.
static Value *productOf(IRBuilder<> &B, Value *Factor, unsigned Count) {
    if (Count == 1)
        return Factor;
    Value *Rest = productOf(B, B.CreateFMul(Factor, Factor), Count / 2);
    return Count % 2 ? B.CreateFMul(Factor, Rest) : Rest;
}

/// Null if the program has a function of its own by that name.
static Function *inverseRootOf(Module &M, Type *T) {
    auto *Vector = dyn_cast<FixedVectorType>(T);
    std::string Name = "_Z5rsqrt" + (Vector ? "Dv" + utostr(Vector->getNumElements()) + "_f" : "f");
    auto *F = dyn_cast<Function>(M.getOrInsertFunction(Name, T, T).getCallee());
    return F && F->isDeclaration() ? F : nullptr;
}

/// Null if the call is best left as it is. powr has no negative base, and no 0^0.
static Value *expand(CallInst &Call, float Exponent, bool IsPowr) {
    bool IsWhole = Exponent == std::floor(Exponent) && Exponent >= Lowest && Exponent <= Highest;
    bool IsHalf = Exponent - std::floor(Exponent) == 0.5F && Exponent >= LowestWithRoot &&
                  Exponent <= HighestWithRoot && 2 * Exponent == std::floor(2 * Exponent);
    if (!(IsWhole || IsHalf) || (IsPowr && Exponent == 0))
        return nullptr;
    IRBuilder<> B(&Call);
    Type *T = Call.getType();
    Value *X = Call.getArgOperand(0), *Zero = ConstantFP::getZero(T), *One = ConstantFP::get(T, 1);
    // Adding +0 clears the sign of a zero.
    if (IsPowr)
        X = B.CreateSelect(B.CreateFCmpOLT(X, Zero), ConstantFP::getNaN(T), B.CreateFAdd(X, Zero));
    else if (IsHalf)
        X = B.CreateSelect(B.CreateFCmpOEQ(X, ConstantFP::getInfinity(T, /*Negative=*/true)),
                           ConstantFP::getInfinity(T), B.CreateFAdd(X, Zero));

    if (Exponent == 0)
        return One;
    if (IsWhole)
        return productOf(B, Exponent < 0 ? B.CreateFDiv(One, X) : X, std::abs(Exponent));
    if (Exponent < 0) {
        Function *InverseRoot = inverseRootOf(*Call.getModule(), T);
        return InverseRoot ? productOf(B, B.CreateCall(InverseRoot, X), -2 * Exponent) : nullptr;
    }
    Value *Root = B.CreateUnaryIntrinsic(Intrinsic::sqrt, X);
    return Exponent < 1 ? Root : B.CreateFMul(productOf(B, X, Exponent), Root);
}

void heddle::expandPowers(Module &M) {
    for (Function &F : M) {
        if (!F.isDeclaration() || F.arg_size() != 2 || !F.getName().contains("pow") ||
            !F.getReturnType()->getScalarType()->isFloatTy() ||
            F.getArg(0)->getType() != F.getReturnType())
            continue;
        std::string Demangled = demangle(F.getName());
        auto [Name, Parameters] = StringRef(Demangled).split('(');
        bool IsPowr = is_contained({"powr", "native_powr", "half_powr"}, Name);
        bool IsFromC = is_contained({"powf", "powif"}, F.getName());
        bool IsOverload = !Parameters.empty() && (IsPowr || Name == "pow" || Name == "pown");
        if (!(IsFromC || IsOverload) || F.getArg(1)->getType()->getScalarSizeInBits() != 32)
            continue;
        for (CallInst *Call : callsTo(&F))
            if (std::optional<float> Exponent = literalIn(Call->getArgOperand(1)))
                if (Value *Result = expand(*Call, *Exponent, IsPowr)) {
                    Call->replaceAllUsesWith(Result);
                    Call->eraseFromParent();
                }
    }
}
