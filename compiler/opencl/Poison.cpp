// OpenCL leaves some results open, where LLVM makes them poison: it may then delete whatever
// depends on them, and the tests that lead there. This gives each such operation a result.
// Divisions.cpp and Unset.cpp see to the two kinds that take more work.
#include "compiler/opencl/OpenCL.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace heddle;

static void replace(Instruction &I, Value *By) {
    I.replaceAllUsesWith(By);
    I.eraseFromParent();
}

/// Takes a function or a call.
template <typename T> static void dropPromises(T &Callable) {
    AttributeMask Promises;
    for (auto Kind : {Attribute::NoUndef, Attribute::NoFPClass, Attribute::Range})
        Promises.addAttribute(Kind);
    Callable.removeRetAttrs(Promises);
    for (unsigned Index = 0; Index < Callable.arg_size(); ++Index)
        Callable.removeParamAttrs(Index, Promises);
}

/// Integers wrap, and fast maths has NaNs and infinities. An address stays `inbounds` and a
/// difference of pointers `exact`, since C allows nothing else.
static void dropFlags(Instruction &I) {
    // From here on, `afn` alone marks what -cl-fast-relaxed-math allows.
    if (isa<FPMathOperator>(I) && !I.hasNoInfs())
        I.setHasApproxFunc(false);
    if (!isa<GetElementPtrInst>(I) && I.getOpcode() != Instruction::SDiv)
        I.dropPoisonGeneratingFlags();
    I.dropPoisonGeneratingMetadata();
    I.setMetadata(LLVMContext::MD_noundef, nullptr);
}

/// Saturates to a word or two, as the machine does, and keeps the low bits.
static void defineConversion(Instruction &I, bool IsSigned) {
    IRBuilder<> B(&I);
    Type *Wide = I.getType()->getWithNewBitWidth(std::max(I.getType()->getScalarSizeInBits(), 32u));
    auto Id = IsSigned ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
    replace(I, B.CreateTrunc(B.CreateIntrinsic(Wide, Id, I.getOperand(0)), I.getType()));
}

/// As in memory, an index wraps, and a vector of three has a fourth place that is no component.
static void defineIndex(Instruction &I) {
    Value *Vector = I.getOperand(0);
    Use &Index = I.getOperandUse(I.getNumOperands() - 1);
    unsigned Count = cast<FixedVectorType>(Vector->getType())->getNumElements();
    if (auto *Known = dyn_cast<ConstantInt>(Index); Known && !Known->uge(Count))
        return;
    IRBuilder<> B(&I);
    Index = B.CreateAnd(Index, PowerOf2Ceil(Count) - 1);
    if (isPowerOf2_32(Count))
        return;
    Value *Exists = B.CreateICmpULT(Index, ConstantInt::get(Index->getType(), Count));
    Value *Otherwise = isa<InsertElementInst>(I) ? Vector : Constant::getNullValue(I.getType());
    replace(I, B.CreateSelect(Exists, B.Insert(I.clone()), Otherwise));
}

static void defineShuffle(ShuffleVectorInst &Shuffle) {
    SmallVector<int> Mask(Shuffle.getShuffleMask());
    std::replace(Mask.begin(), Mask.end(), PoisonMaskElem, 0);
    Shuffle.setShuffleMask(Mask);
}

/// Clang takes the lowest bit of a bool's byte, which the host may have set to anything.
static void defineBool(LoadInst &Load) {
    if (!Load.getType()->isIntegerTy(8) || !Load.hasMetadata(LLVMContext::MD_range) ||
        !Load.hasOneUse())
        return;
    auto *Bit = dyn_cast<TruncInst>(Load.user_back());
    if (!Bit || !Bit->getType()->isIntegerTy(1))
        return;
    IRBuilder<> B(Bit);
    Bit->setOperand(0, B.CreateZExt(B.CreateIsNotNull(&Load), Load.getType()));
}

static void define(Instruction &I) {
    if (auto *Load = dyn_cast<LoadInst>(&I))
        defineBool(*Load);
    dropFlags(I);
    if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
        Intrinsic && is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz},
                                  Intrinsic->getIntrinsicID()))
        Intrinsic->setArgOperand(1, ConstantInt::getFalse(I.getContext()));
    if (auto *Call = dyn_cast<CallInst>(&I))
        dropPromises(*Call);
    else if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I))
        defineShuffle(*Shuffle);
    else if (isa<ExtractElementInst, InsertElementInst>(I))
        defineIndex(I);
    else if (isa<FPToSIInst, FPToUIInst>(I))
        defineConversion(I, isa<FPToSIInst>(I));
}

void heddle::defineCasts(Module &M) {
    for (Function &F : M)
        if (is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, F.getIntrinsicID()) &&
            F.getReturnType()->getScalarSizeInBits() < 32)
            for (CallInst *Call : callsTo(&F))
                defineConversion(*Call, F.getIntrinsicID() == Intrinsic::fptosi_sat);
}

void heddle::definePoison(Module &M) {
    for (Function &F : M) {
        if (F.isIntrinsic())
            continue;
        dropPromises(F);
        // An access through a null pointer is a fault to report, not a path to delete.
        F.addFnAttr(Attribute::NullPointerIsValid);
        for (Instruction &I : make_early_inc_range(instructions(F)))
            define(I);
    }
}
