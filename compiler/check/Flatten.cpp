// Brings a kernel into the shape that the checks need, without the optimiser: that would remove the
// very accesses that are wrong. A function that uses memory is inlined, so that pointers need carry
// nothing through calls. One that only computes stays a call.
#include "compiler/check/Check.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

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

/// Only the program's own functions have lines.
static bool isBuiltin(const Function &F) {
    return !F.getSubprogram();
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

static void promoteVariables(Function &F) {
    DominatorTree Tree(F);
    // Promoting `p` in `p = &x` may free `x` in its turn.
    for (SmallVector<AllocaInst *> Promotable;; Promotable.clear()) {
        for (Instruction &I : F.getEntryBlock())
            if (auto *Variable = dyn_cast<AllocaInst>(&I); Variable && isAllocaPromotable(Variable))
                Promotable.push_back(Variable);
        if (Promotable.empty())
            return;
        PromoteMemToReg(Promotable, Tree);
    }
}

static bool reachesBarrier(Function &Root) {
    Function *Barrier = Root.getParent()->getFunction(BarrierName);
    std::vector<Function *> Reached = calleesFirst(Root);
    return any_of(callsTo(Barrier),
                  [&](CallInst *Call) { return is_contained(Reached, Call->getFunction()); });
}

/// A built-in function's own tables and arrays are not the program's concern.
static bool needsChecks(Function &F) {
    auto IsPointer = [](Type *T) { return T->isPointerTy(); };
    auto UsesMemory = [](Instruction &I) { return !accessesOf(I).empty(); };
    return !isImageFunction(F) &&
           (any_of(F.getFunctionType()->subtypes(), IsPointer) || reachesBarrier(F) ||
            (!isBuiltin(F) && any_of(instructions(F), UsesMemory)));
}

static void inlineCalls(Function &F, const SmallPtrSetImpl<Function *> &Inlined) {
    SmallVector<CallBase *> Calls;
    for (Instruction &I : instructions(F))
        if (auto *Call = dyn_cast<CallInst>(&I))
            Calls.push_back(Call);
    while (!Calls.empty()) {
        CallBase *Call = Calls.pop_back_val();
        InlineFunctionInfo Result;
        if (Inlined.contains(Call->getCalledFunction()) &&
            InlineFunction(*Call, Result).isSuccess())
            append_range(Calls, Result.InlinedCallSites);
    }
}

void heddle::flatten(Function &Body) {
    SmallPtrSet<Function *, 16> Inlined;
    for (Function *F : calleesFirst(Body)) {
        if (!isBuiltin(*F) || F == &Body) {
            for (Instruction &I : instructions(*F))
                for (const Access &A : accessesOf(I))
                    markIndexes(A);
            inlineCalls(*F, Inlined);
            promoteVariables(*F);
        }
        if (needsChecks(*F))
            Inlined.insert(F);
    }
    // With `inbounds`, the optimiser would take every check for passed.
    for (Instruction &I : instructions(Body))
        if (isa<GetElementPtrInst>(I))
            I.dropPoisonGeneratingFlags();
}
