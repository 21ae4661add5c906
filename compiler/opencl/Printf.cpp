// Turns each printf into a record of words for the host, which does the formatting.
#include "compiler/opencl/OpenCL.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace heddle;

static void appendWords(IRBuilder<> &B, Value *Element, SmallVectorImpl<Value *> &Words) {
    Type *Word = B.getInt32Ty();
    if (!Element->getType()->isIntegerTy())
        Element = B.CreateBitOrPointerCast(
            Element, Element->getType()->isDoubleTy() ? B.getInt64Ty() : Word);
    Words.push_back(B.CreateZExtOrTrunc(Element, Word));
    if (Element->getType()->isIntegerTy(64))
        Words.push_back(B.CreateTrunc(B.CreateLShr(Element, 32), Word));
}

static hd_binary_value describe(CallInst &Call, unsigned Index) {
    Type *Whole = Call.getArgOperand(Index)->getType(), *Element = Whole->getScalarType();
    bool IsFloat = Element->isFloatTy() || Element->isDoubleTy();
    if (Call.isByValArgument(Index) || !(Element->isIntOrPtrTy() || IsFloat) ||
        Element->getScalarSizeInBits() > 64)
        failAt(Call, "argument " + Twine(Index + 1) +
                         " of printf must be an integer, a float, a vector or a pointer");
    const auto *Vector = dyn_cast<FixedVectorType>(Whole);
    return {uint32_t(Element->isPointerTy() ? HD_VALUE_POINTER
                     : IsFloat              ? HD_VALUE_FLOAT
                                            : HD_VALUE_INTEGER),
            uint32_t(Call.getDataLayout().getTypeAllocSize(Element)),
            Vector ? Vector->getNumElements() : 1};
}

static void lowerCall(CallInst &Call, Kernel &K) {
    IRBuilder<> B(&Call);
    SmallVector<Value *> Words = {B.getInt32(K.Formats.size())};
    PrintFormat &Format = K.Formats.emplace_back();
    if (StringRef Text; getConstantStringInfo(Call.getArgOperand(0), Text))
        Format.Text = Text;
    else
        appendWords(B, Call.getArgOperand(0), Words);

    for (unsigned Index = 1; Index < Call.arg_size(); ++Index) {
        // The host widens a float for nothing.
        if (auto *Widened = dyn_cast<FPExtInst>(Call.getArgOperand(Index));
            Widened && Widened->getSrcTy()->isFloatTy())
            Call.setArgOperand(Index, Widened->getOperand(0));
        Format.Values.push_back(describe(Call, Index));
        Value *Printed = Call.getArgOperand(Index);
        bool IsVector = Printed->getType()->isVectorTy();
        for (uint64_t Each = 0; Each < Format.Values.back().elements; ++Each)
            appendWords(B, IsVector ? B.CreateExtractElement(Printed, Each) : Printed, Words);
    }
    for (Value *&Word : Words)
        createOperation(B, &Word == &Words.back() ? Operation::PrintEnd : Operation::Print,
                        B.getVoidTy(), 0, Word);
    // A full FIFO stalls the kernel, so printf never fails.
    Call.replaceAllUsesWith(Constant::getNullValue(Call.getType()));
    Call.eraseFromParent();
}

void heddle::lowerPrintf(Module &M, Kernel &K) {
    Function *Printf = M.getFunction("printf");
    if (Printf && Printf->isDeclaration())
        for (CallInst *Call : callsTo(Printf))
            lowerCall(*Call, K);
}
