// Gives every variable its place, and puts the module in the shape that target/CodeGen.h asks for.
#include "compiler/Limits.h"
#include "compiler/opencl/OpenCL.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/MDBuilder.h"

using namespace heddle;

unsigned heddle::spaceOf(const Value *Pointer, const Module &M) {
    unsigned Space = Pointer->getType()->getPointerAddressSpace();
    if (Space != PrivateSpace || !M.getNamedMetadata(GenericMark))
        return Space;
    const Value *Object = getUnderlyingObject(Pointer);
    Space = Object->getType()->getPointerAddressSpace();
    return Space != PrivateSpace || isa<AllocaInst>(Object) ? Space : AnySpace;
}

static Align alignmentOf(const GlobalVariable &Variable) {
    return Variable.getAlign().value_or(
        Variable.getDataLayout().getABITypeAlign(Variable.getValueType()));
}

static uint64_t sizeOf(const GlobalVariable &Variable) {
    return Variable.getDataLayout().getTypeAllocSize(Variable.getValueType());
}

static void placeLocals(ArrayRef<GlobalVariable *> Variables, Kernel &K) {
    uint64_t End = 0;
    for (GlobalVariable *Variable : Variables) {
        uint64_t Start = alignTo(End, alignmentOf(*Variable));
        End = Start + sizeOf(*Variable);
        static_assert(limits::VariableBytes == HD_WINDOW_PRIVATE - HD_WINDOW_LOCAL);
        if (End >= limits::VariableBytes)
            failAt(*Variable->getParent()->getFunction(K.Name),
                   "kernel '" + K.Name + "' needs " + Twine(End) +
                       " bytes of local memory, past the limit of " + Twine(limits::VariableBytes) +
                       "; keep large arrays in a global buffer");
        APInt Address(32, HD_WINDOW_LOCAL + Start);
        Variable->setInitializer(nullptr);
        Variable->setLinkage(GlobalValue::ExternalLinkage);
        Variable->setMetadata(LLVMContext::MD_absolute_symbol,
                              MDBuilder(Variable->getContext()).createRange(Address, Address + 1));
    }
    K.LocalBytes = End;
}

static void packConstants(ArrayRef<GlobalVariable *> Variables, Module &M) {
    IRBuilder<> B(M.getContext());
    SmallVector<Constant *> Parts;
    SmallVector<uint32_t> Offsets;
    uint64_t End = 0;
    Align Largest(HD_DATA_ALIGNMENT);
    for (GlobalVariable *Variable : Variables) {
        Largest = std::max(Largest, alignmentOf(*Variable));
        Offsets.push_back(alignTo(End, alignmentOf(*Variable)));
        Parts.push_back(
            Constant::getNullValue(ArrayType::get(B.getInt8Ty(), Offsets.back() - End)));
        Parts.push_back(Variable->getInitializer());
        End = Offsets.back() + sizeOf(*Variable);
    }
    Constant *Contents = ConstantStruct::getAnon(Parts, /*Packed=*/true);
    auto *Data =
        new GlobalVariable(M, Contents->getType(), true, GlobalValue::InternalLinkage, Contents,
                           DataName, nullptr, GlobalValue::NotThreadLocal, ConstantSpace);
    Data->setAlignment(Largest);
    for (auto [Variable, Offset] : zip(Variables, Offsets)) {
        Data->copyMetadata(Variable, Offset);
        Variable->replaceAllUsesWith(B.CreateAddrSpaceCast(
            B.CreateConstInBoundsGEP1_32(B.getInt8Ty(), Data, Offset), Variable->getType()));
        Variable->eraseFromParent();
    }
}

/// A struct is passed as a pointer, and the callee makes the copy if it needs one.
static void copyStructArguments(Function &F) {
    for (Argument &A : F.args()) {
        if (!A.hasByValAttr())
            continue;
        if (!F.onlyReadsMemory()) {
            IRBuilder<> B(&F.front(), F.front().begin());
            AllocaInst *Copy = B.CreateAlloca(A.getParamByValType());
            Copy->setAlignment(std::max(Copy->getAlign(), A.getParamAlign().valueOrOne()));
            A.replaceAllUsesWith(Copy);
            B.SetInsertPointPastAllocas(&F);
            B.CreateMemCpy(Copy, Copy->getAlign(), &A, A.getParamAlign(),
                           B.getInt32(F.getDataLayout().getTypeAllocSize(A.getParamByValType())));
        }
        A.removeAttr(Attribute::ByVal);
        for (CallInst *Call : callsTo(&F)) {
            Call->removeParamAttr(A.getArgNo(), Attribute::ByVal);
            // A tail call promises to leave the caller's variables alone.
            Call->setTailCall(false);
        }
    }
}

void heddle::passStructsByPointer(Module &M) {
    for (Function &F : M)
        if (!F.isDeclaration())
            copyStructArguments(F);
}

void heddle::layOutMemory(Module &M, Kernel &K) {
    SmallVector<GlobalVariable *> Locals, Constants;
    for (GlobalVariable &Variable : M.globals())
        (Variable.getAddressSpace() == LocalSpace ? Locals : Constants).push_back(&Variable);
    // The most aligned first, which leaves no gaps.
    stable_sort(Locals, [](auto *A, auto *B) { return alignmentOf(*A) > alignmentOf(*B); });
    placeLocals(Locals, K);
    if (!Constants.empty())
        packConstants(Constants, M);

    for (Function *F : calleesFirst(*M.getFunction(K.Name)))
        M.getFunctionList().splice(M.end(), M.getFunctionList(), F);
}
