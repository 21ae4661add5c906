// Returns large structs through a pointer. Clang returns them as values, which the optimiser and
// the code generator take apart word by word, in more than linear time.
//
//   %s = call %S @f()         ->   call void @f(ptr %result)
//   store %S %s, ptr %to           memcpy(%to, %result)
#include "compiler/opencl/OpenCL.h"
#include "llvm/IR/IRBuilder.h"

using namespace heddle;

/// A larger struct could not stay in registers anyway.
static constexpr unsigned LargestValueBytes = WideRegisters * WordBytes;

/// Makes the users of `Whole` read it from `Memory`, which does not change while they run.
static void readFromMemory(Instruction &Whole, Value *Memory, Align Alignment) {
    const DataLayout &Layout = Whole.getDataLayout();
    Type *WholeType = Whole.getType();
    for (Use &U : make_early_inc_range(Whole.uses())) {
        IRBuilder<> B(cast<Instruction>(U.getUser()));
        auto *Store = dyn_cast<StoreInst>(U.getUser());
        if (Store && WholeType->isAggregateType()) {
            B.CreateMemCpy(Store->getPointerOperand(), Store->getAlign(), Memory, Alignment,
                           B.getInt32(Layout.getTypeAllocSize(WholeType)), Store->isVolatile());
            Store->eraseFromParent();
        } else if (auto *Part = dyn_cast<ExtractValueInst>(U.getUser())) {
            SmallVector<Value *> Path = {B.getInt32(0)};
            for (unsigned Index : Part->indices())
                Path.push_back(B.getInt32(Index));
            uint64_t Offset = Layout.getIndexedOffsetInType(WholeType, Path);
            readFromMemory(*Part, B.CreateConstInBoundsGEP1_32(B.getInt8Ty(), Memory, Offset),
                           commonAlignment(Alignment, Offset));
            Part->eraseFromParent();
        } else {
            B.SetInsertPoint(Whole.getNextNode());
            U = B.CreateAlignedLoad(WholeType, Memory, Alignment);
        }
    }
}

static void storeResult(ReturnInst &Return, Value *Result, Align Alignment) {
    IRBuilder<> B(&Return);
    auto *Load = dyn_cast<LoadInst>(Return.getReturnValue());
    bool IsCopy = Load && Load->hasOneUse() && Load->getParent() == Return.getParent();
    if (IsCopy)
        IRBuilder<>(Load).CreateMemCpy(
            Result, Alignment, Load->getPointerOperand(), Load->getAlign(),
            B.getInt32(Return.getDataLayout().getTypeAllocSize(Load->getType())));
    else
        B.CreateAlignedStore(Return.getReturnValue(), Result, Alignment);
    B.CreateRetVoid();
    Return.eraseFromParent();
    if (IsCopy)
        Load->eraseFromParent();
}

static void addResultArgument(Function &Old) {
    LLVMContext &Context = Old.getContext();
    Type *Struct = Old.getReturnType();
    Align Alignment = Old.getDataLayout().getABITypeAlign(Struct);
    SmallVector<Type *> Parameters(Old.getFunctionType()->params());
    Parameters.push_back(PointerType::get(Context, PrivateSpace));
    Function *New = Function::Create(FunctionType::get(Type::getVoidTy(Context), Parameters, false),
                                     Old.getLinkage(), "", Old.getParent());
    // A function that was `const` or `pure` now writes memory.
    auto Adapt = [&](AttributeList Attributes) {
        return Attributes.removeAttributesAtIndex(Context, AttributeList::ReturnIndex)
            .removeFnAttribute(Context, Attribute::Memory);
    };
    New->takeName(&Old);
    New->setAttributes(Adapt(Old.getAttributes()));
    New->copyMetadata(&Old, 0);
    New->splice(New->begin(), &Old);
    for (Argument &A : Old.args())
        A.replaceAllUsesWith(New->getArg(A.getArgNo()));
    for (BasicBlock &Block : *New)
        if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
            storeResult(*Return, New->getArg(Old.arg_size()), Alignment);

    for (CallInst *Call : callsTo(&Old)) {
        BasicBlock &First = Call->getFunction()->front();
        AllocaInst *Result = IRBuilder<>(&First, First.begin()).CreateAlloca(Struct);
        SmallVector<Value *> Arguments(Call->args());
        Arguments.push_back(Result);
        IRBuilder<>(Call).CreateCall(New, Arguments)->setAttributes(Adapt(Call->getAttributes()));
        readFromMemory(*Call, Result, Alignment);
        Call->eraseFromParent();
    }
    Old.eraseFromParent();
}

void heddle::returnLargeStructsByPointer(Module &M) {
    for (Function &F : make_early_inc_range(M))
        if (!F.isDeclaration() && !F.isVarArg() && !F.hasAddressTaken() &&
            F.getReturnType()->isAggregateType() &&
            M.getDataLayout().getTypeAllocSize(F.getReturnType()) > LargestValueBytes)
            addResultArgument(F);
}
