// Changes how the program's functions are called, so that the checks can follow values through.
//
//   float f(int *p)   ->   {float, taint} f(int *p, taint, object, offset)
#include "compiler/check/Check.h"

using namespace heddle;

/// Moves the body to a function with another result and more parameters. The calls are still to do.
static Function *retype(Function &F, Type *Result, ArrayRef<Type *> Added) {
    SmallVector<Type *> Parameters(F.getFunctionType()->params());
    append_range(Parameters, Added);
    Function *New = Function::Create(FunctionType::get(Result, Parameters, false), F.getLinkage(),
                                     "", F.getParent());
    New->takeName(&F);
    New->addFnAttrs(AttrBuilder(F.getContext(), F.getAttributes().getFnAttrs()));
    New->setSubprogram(F.getSubprogram());
    New->splice(New->end(), &F);
    for (auto [Old, Parameter] : zip(F.args(), New->args())) {
        Parameter.takeName(&Old);
        Old.replaceAllUsesWith(&Parameter);
    }
    return New;
}

static CallInst *callInstead(IRBuilder<> &B, CallInst &Old, Function *New,
                             ArrayRef<Value *> Added) {
    SmallVector<Value *> Arguments(Old.arg_begin(),
                                   Old.arg_begin() + Old.getFunctionType()->getNumParams());
    append_range(Arguments, Added);
    return B.CreateCall(New, Arguments);
}

static SmallVector<ReturnInst *> returnsOf(Function &F) {
    SmallVector<ReturnInst *> Returns;
    for (BasicBlock &Block : F)
        if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
            Returns.push_back(Return);
    return Returns;
}

static AllocaInst *addVariable(Function &F, Type *T) {
    return IRBuilder<>(&F.front(), F.front().begin()).CreateAlloca(T);
}

static Value *sizeOf(IRBuilder<> &B, Type *T) {
    return B.getInt32(B.GetInsertBlock()->getDataLayout().getTypeAllocSize(T));
}

/// The copy that `byval` stands for would be made without its marks.
static void copyStructArguments(Function &F) {
    for (Argument &A : F.args()) {
        if (!A.hasByValAttr())
            continue;
        AllocaInst *Copy = addVariable(F, A.getParamByValType());
        Copy->setAlignment(std::max(Copy->getAlign(), A.getParamAlign().valueOrOne()));
        Copy->takeName(&A);
        A.replaceAllUsesWith(Copy);
        IRBuilder<> B(F.getContext());
        B.SetInsertPointPastAllocas(&F);
        B.CreateMemCpy(Copy, Copy->getAlign(), &A, Align(), sizeOf(B, A.getParamByValType()));
        A.removeAttr(Attribute::ByVal);
        for (CallInst *Call : callsTo(&F))
            Call->removeParamAttr(A.getArgNo(), Attribute::ByVal);
    }
}

static Function *returnThroughPointer(Function &F) {
    IRBuilder<> B(F.getContext());
    Function *New = retype(F, B.getVoidTy(), B.getPtrTy());
    for (ReturnInst *Return : returnsOf(*New)) {
        B.SetInsertPoint(Return);
        B.CreateStore(Return->getReturnValue(), New->getArg(F.arg_size()));
        B.CreateRetVoid();
        Return->eraseFromParent();
    }
    for (CallInst *Call : callsTo(&F)) {
        Value *Result = addVariable(*Call->getFunction(), Call->getType());
        B.SetInsertPoint(Call);
        callInstead(B, *Call, New, Result);
        Call->replaceAllUsesWith(B.CreateLoad(Call->getType(), Result));
        Call->eraseFromParent();
    }
    F.eraseFromParent();
    return New;
}

/// Makes the users of a struct or an array take it from `Copy`, which nothing changes.
static void useFromMemory(Instruction &Whole, Value *Copy) {
    for (User *U : make_early_inc_range(Whole.users())) {
        IRBuilder<> B(cast<Instruction>(U));
        if (auto *Store = dyn_cast<StoreInst>(U)) {
            B.CreateMemCpy(Store->getPointerOperand(), Store->getAlign(), Copy, Align(),
                           sizeOf(B, Whole.getType()));
            Store->eraseFromParent();
        } else if (auto *Part = dyn_cast<ExtractValueInst>(U)) {
            SmallVector<Value *> Path = {B.getInt32(0)};
            for (unsigned Index : Part->indices())
                Path.push_back(B.getInt32(Index));
            Value *Field = B.CreateGEP(Whole.getType(), Copy, Path);
            if (Part->getType()->isAggregateType())
                useFromMemory(*Part, Field);
            if (!Part->use_empty())
                Part->replaceAllUsesWith(B.CreateAlignedLoad(Part->getType(), Field, Align()));
            Part->eraseFromParent();
        }
    }
}

Function *heddle::keepStructsInMemory(Function &Original, bool IsKernel) {
    if (!IsKernel)
        copyStructArguments(Original);
    Function *F =
        Original.getReturnType()->isAggregateType() ? returnThroughPointer(Original) : &Original;
    SmallVector<LoadInst *> Loads;
    for (Instruction &I : instructions(*F))
        if (isa<LoadInst>(I) && I.getType()->isAggregateType())
            Loads.push_back(cast<LoadInst>(&I));
    for (LoadInst *Load : Loads) {
        AllocaInst *Copy = addVariable(*F, Load->getType());
        IRBuilder<> B(Load);
        B.CreateMemCpy(Copy, Copy->getAlign(), Load->getPointerOperand(), Load->getAlign(),
                       sizeOf(B, Load->getType()));
        useFromMemory(*Load, Copy);
        if (Load->use_empty())
            Load->eraseFromParent();
    }
    return F;
}

/// The companions that say nothing of a value.
static SmallVector<Value *, 3> blanksFor(Type *T, Objects &Known) {
    SmallVector<Value *, 3> Blanks = {Constant::getNullValue(Taints::typeFor(T))};
    if (T->isPointerTy()) {
        Origin Nowhere = Known.unknown(T);
        Blanks.append({Nowhere.Object, Nowhere.Offset});
    }
    return Blanks;
}

Function *Companions::addTo(Function &F, Objects &Known) {
    SmallVector<Value *> Added, Returned;
    SmallVector<unsigned> Bounds = {unsigned(F.arg_size())};
    for (Argument &A : F.args()) {
        append_range(Added, blanksFor(A.getType(), Known));
        Bounds.push_back(F.arg_size() + Added.size());
    }
    auto TypesOf = [](ArrayRef<Value *> Values) {
        return to_vector(map_range(Values, [](Value *V) { return V->getType(); }));
    };
    Type *Result = F.getReturnType();
    if (!Result->isVoidTy()) {
        Returned.push_back(PoisonValue::get(Result));
        append_range(Returned, blanksFor(Result, Known));
        Result = StructType::get(F.getContext(), TypesOf(Returned));
    }
    Function *New = retype(F, Result, TypesOf(Added));
    for (unsigned Index = 0; Index < F.arg_size(); ++Index)
        for (unsigned Each = Bounds[Index]; Each < Bounds[Index + 1]; ++Each)
            Received[New->getArg(Index)].push_back(New->getArg(Each));

    for (ReturnInst *Return : Returned.empty() ? SmallVector<ReturnInst *>() : returnsOf(*New)) {
        Value *All = PoisonValue::get(Result);
        SmallVector<Use *, 4> &Operands = Sent[New].emplace_back();
        for (auto [Index, Blank] : enumerate(Returned)) {
            Instruction *Insert = InsertValueInst::Create(
                All, Index ? Blank : Return->getReturnValue(), Index, "", Return->getIterator());
            Operands.push_back(&Insert->getOperandUse(1));
            All = Insert;
        }
        Return->setOperand(0, All);
    }
    for (CallInst *Old : callsTo(&F)) {
        IRBuilder<> B(Old);
        CallInst *Call = callInstead(B, *Old, New, Added);
        for (unsigned Index = 0; Index < F.arg_size(); ++Index) {
            SmallVector<Use *, 4> &Operands = Sent[Call->getFunction()].emplace_back();
            Operands.push_back(&Call->getArgOperandUse(Index));
            for (unsigned Each = Bounds[Index]; Each < Bounds[Index + 1]; ++Each)
                Operands.push_back(&Call->getArgOperandUse(Each));
        }
        if (!Returned.empty()) {
            Value *Plain = B.CreateExtractValue(Call, 0);
            for (unsigned Index = 1; Index < Returned.size(); ++Index)
                Received[Plain].push_back(B.CreateExtractValue(Call, Index));
            Old->replaceAllUsesWith(Plain);
        }
        Old->eraseFromParent();
    }
    std::vector<SmallVector<Use *, 4>> Earlier = Sent.lookup(&F);
    append_range(Sent[New], Earlier);
    Sent.erase(&F);
    F.eraseFromParent();
    return New;
}
