// Brings a kernel into the shape that the checks need, without the optimiser: that would remove the
// very accesses that are wrong. A built-in function that uses the program's memory is inlined, so
// that its faults have the caller's line. The program's own functions stay as they are.
#include "compiler/check/Check.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace heddle;

SmallVector<Access, 2> heddle::accessesOf(Instruction &I) {
    auto Of = [&](Value *Pointer, Type *Moved, Align Alignment, unsigned Kind) {
        uint64_t Bytes = I.getDataLayout().getTypeStoreSize(Moved);
        return Access{&I, Pointer, ConstantInt::get(Type::getInt32Ty(I.getContext()), Bytes),
                      Alignment, I.isAtomic() ? unsigned(HD_CHECK_ATOMIC) : Kind};
    };
    if (auto *Load = dyn_cast<LoadInst>(&I))
        return {Of(Load->getPointerOperand(), Load->getType(), Load->getAlign(), HD_CHECK_READ)};
    if (auto *Store = dyn_cast<StoreInst>(&I))
        return {Of(Store->getPointerOperand(), Store->getValueOperand()->getType(),
                   Store->getAlign(), HD_CHECK_WRITE)};
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
        return {Of(I.getOperand(0), I.getOperand(1)->getType(), Align(WordBytes), HD_CHECK_ATOMIC)};
    SmallVector<Access, 2> Both;
    if (auto *Copy = dyn_cast<MemTransferInst>(&I))
        Both.push_back({&I, Copy->getRawSource(), Copy->getLength(),
                        Copy->getSourceAlign().valueOrOne(), HD_CHECK_READ});
    if (auto *Block = dyn_cast<MemIntrinsic>(&I))
        Both.push_back({&I, Block->getRawDest(), Block->getLength(),
                        Block->getDestAlign().valueOrOne(), HD_CHECK_WRITE});
    return Both;
}

bool heddle::isImageFunction(const Function &F) {
    return isBuiltin(F) && F.getName().contains("ocl_image");
}

/// The variable's own bounds cover its outermost array.
static bool isWholeVariable(const Value *Pointer, const Type *Array) {
    if (const auto *Private = dyn_cast<AllocaInst>(Pointer))
        return Private->getAllocatedType() == Array;
    const auto *Global = dyn_cast<GlobalVariable>(Pointer);
    return Global && Global->getValueType() == Array;
}

/// Follows the subscripts of one expression, such as `s->rows[y][x]`. Pointer arithmetic ends the
/// chain, since it may come back from past an end. An array of one may stand for any length.
static void markIndexes(const Access &A) {
    IRBuilder<> B(A.I);
    for (auto *Step = dyn_cast<GEPOperator>(A.Pointer); Step && Step->hasIndices();
         Step = dyn_cast<GEPOperator>(Step->getPointerOperand())) {
        if (const auto *First = dyn_cast<Constant>(Step->getOperand(1));
            !First || !First->isNullValue())
            return;
        Type *Indexed = Step->getSourceElementType();
        for (Value *Index : drop_begin(Step->indices())) {
            auto *Array = dyn_cast<ArrayType>(Indexed);
            Indexed = GetElementPtrInst::getTypeAtIndex(Indexed, Index);
            if (!Array || Array->getNumElements() <= 1 ||
                isWholeVariable(Step->getPointerOperand(), Array))
                continue;
            Type *Word = B.getInt32Ty();
            B.CreateCall(A.I->getModule()->getOrInsertFunction(IndexMarker, B.getVoidTy(),
                                                               B.getPtrTy(), Word, Word, Word),
                         {B.CreateAddrSpaceCast(A.Pointer, B.getPtrTy()),
                          B.CreateSExtOrTrunc(Index, Word), B.getInt32(Array->getNumElements()),
                          B.getInt32(A.Kind)});
        }
    }
}

/// Whether the function uses only some of its operands, so that the others may be unset.
static bool picksOperands(const Function &F) {
    return any_of(ArrayRef<StringRef>{"_Z6select", "_Z9bitselect", "_Z7shuffle", "_Z8shuffle2"},
                  [&](StringRef Name) { return F.getName().starts_with(Name); });
}

static bool callsAny(Function &F, const SmallPtrSetImpl<Function *> &Callees) {
    return any_of(instructions(F), [&](Instruction &I) {
        return isa<CallInst>(I) && Callees.contains(cast<CallInst>(I).getCalledFunction());
    });
}

static void inlineCalls(Function &F, const SmallPtrSetImpl<Function *> &Inlined) {
    SmallVector<CallBase *> Calls;
    for (Instruction &I : instructions(F))
        if (auto *Call = dyn_cast<CallInst>(&I))
            Calls.push_back(Call);
    while (!Calls.empty()) {
        CallBase *Call = Calls.pop_back_val();
        if (!Inlined.contains(Call->getCalledFunction()))
            continue;
        // Inlining folds what it can, and an offset that wraps would come out as a harmless one.
        StringRef Name = Call->getCalledFunction()->getName();
        if ((Name.contains("vload") || Name.contains("vstore")) && Call->arg_size() >= 2) {
            Use &Offset = Call->getArgOperandUse(Call->arg_size() - 2);
            Offset.set(IRBuilder<>(Call).CreateFreeze(Offset));
        }
        InlineFunctionInfo Result;
        if (InlineFunction(*Call, Result).isSuccess())
            append_range(Calls, Result.InlinedCallSites);
    }
}

void heddle::allowEffects(Function &F) {
    AttributeMask Promises;
    for (auto Kind :
         {Attribute::Memory, Attribute::WillReturn, Attribute::Speculatable, Attribute::NoSync})
        Promises.addAttribute(Kind);
    F.removeFnAttrs(Promises);
    for (CallInst *Call : callsTo(&F))
        Call->removeFnAttrs(Promises);
}

static void dropAssumptions(Function &F) {
    allowEffects(F);
    // A copy of the code is a copy of its checks.
    F.removeFnAttr(Attribute::AlwaysInline);
    for (Instruction &I : instructions(F)) {
        I.setMetadata(LLVMContext::MD_loop, nullptr);
        // With `inbounds`, the optimiser would take checks for passed.
        if (isa<GetElementPtrInst>(I))
            I.dropPoisonGeneratingFlags();
    }
}

void heddle::prepare(Function &Body) {
    SmallPtrSet<Function *, 16> Inlined, Waiting;
    for (StringRef Name : {BarrierName, SubGroupBarrierName})
        if (Function *Barrier = Body.getParent()->getFunction(Name))
            Waiting.insert(Barrier);
    for (Function *F : calleesFirst(Body)) {
        if (isBuiltin(*F) && F != &Body) {
            if (callsAny(*F, Waiting))
                Waiting.insert(F);
            // A built-in function's own tables and arrays are not the program's concern.
            bool HasPointer =
                any_of(F->getFunctionType()->subtypes(), [](Type *T) { return T->isPointerTy(); });
            if (isImageFunction(*F) || !(HasPointer || Waiting.contains(F) || picksOperands(*F)))
                continue;
            Inlined.insert(F);
            for (Instruction &I : instructions(*F))
                I.setMetadata(BuiltinTag, MDNode::get(F->getContext(), {}));
            continue;
        }
        for (Instruction &I : instructions(*F))
            for (const Access &A : accessesOf(I))
                markIndexes(A);
        inlineCalls(*F, Inlined);
        removeUnreachableBlocks(*F);
        F = keepStructsInMemory(*F, F == &Body);
        promoteVariables(*F);
        dropAssumptions(*F);
    }
}
