// Clang makes calls to the C library of some __builtin_ functions, and instructions that the
// machine lacks of others. Those become calls too, and library/builtins/c_maths.cl defines them
// all.
//
//   call float @llvm.sin.f32(float %x)   ->   call float @sinf(float %x)
#include "compiler/opencl/OpenCL.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace heddle;

/// Without the f of floats. Empty if the instruction can stay.
static StringRef functionFor(const Instruction &I) {
    static constexpr StringRef Lacking[] = {"acos",  "asin",  "atan",  "cos",   "cosh",   "exp",
                                            "exp10", "exp2",  "frexp", "ldexp", "llrint", "llround",
                                            "log",   "log10", "log2",  "lrint", "lround", "pow",
                                            "powi",  "sin",   "sinh",  "tan",   "tanh"};
    if (I.getOpcode() == Instruction::FRem)
        return "fmod";
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    StringRef Name = Call ? Intrinsic::getBaseName(Call->getIntrinsicID()).split('.').second : "";
    return is_contained(Lacking, Name) ? Name : "";
}

static Value *call(IRBuilder<> &B, StringRef Stem, Type *Result, ArrayRef<Value *> Operands) {
    Module &M = *B.GetInsertBlock()->getModule();
    std::string Name = (Stem + (Operands[0]->getType()->isFloatTy() ? "f" : "")).str();
    // A program's own sinf may well be what calls __builtin_sinf.
    if (GlobalValue *Own = M.getNamedValue(Name); Own && Own->hasLocalLinkage())
        Own->setName(Name + ".own");
    auto Types = map_to_vector(Operands, [](Value *Operand) { return Operand->getType(); });
    return B.CreateCall(M.getOrInsertFunction(Name, FunctionType::get(Result, Types, false)),
                        Operands);
}

static Value *callInstead(Instruction &I, StringRef Stem) {
    IRBuilder<> B(&I);
    auto *Call = dyn_cast<CallInst>(&I);
    SmallVector<Value *, 2> Operands(Call ? Call->args() : I.operands());
    Value *Result = Constant::getNullValue(I.getType());
    if (Stem == "frexp") {
        BasicBlock &First = I.getFunction()->front();
        Value *Exponent = IRBuilder<>(&First, First.begin()).CreateAlloca(B.getInt32Ty());
        Result = B.CreateInsertValue(
            Result, call(B, Stem, Operands[0]->getType(), {Operands[0], Exponent}), 0);
        return B.CreateInsertValue(Result, B.CreateLoad(B.getInt32Ty(), Exponent), 1);
    }
    auto *Vector = dyn_cast<FixedVectorType>(I.getType());
    if (!Vector)
        return call(B, Stem, I.getType(), Operands);
    for (uint64_t Index = 0; Index < Vector->getNumElements(); ++Index) {
        auto Elements = map_to_vector(Operands, [&](Value *Operand) {
            return Operand->getType()->isVectorTy() ? B.CreateExtractElement(Operand, Index)
                                                    : Operand;
        });
        Result =
            B.CreateInsertElement(Result, call(B, Stem, Vector->getElementType(), Elements), Index);
    }
    return Result;
}

void heddle::lowerCMaths(Module &M) {
    for (Function &F : M)
        for (Instruction &I : make_early_inc_range(instructions(F)))
            if (StringRef Stem = functionFor(I);
                !Stem.empty() &&
                is_contained({32U, 64U}, I.getOperand(0)->getType()->getScalarSizeInBits())) {
                I.replaceAllUsesWith(callInstead(I, Stem));
                I.eraseFromParent();
            }
}
