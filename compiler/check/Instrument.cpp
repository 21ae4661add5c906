// Adds the checks to a kernel, before the optimiser sees it. Each function is visited once and each
// instruction gains a bounded amount of code, so the work grows as the source does.
#include "compiler/check/Check.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace heddle;

/// A kernel with more accesses and branches than this calls its checks, and has none inline.
static constexpr unsigned MaxInlineChecks = 256;

CallInst *heddle::callCheck(IRBuilderBase &B, const Twine &Name, ArrayRef<Value *> Arguments,
                            Type *Result) {
    SmallVector<Type *> Types;
    for (Value *Argument : Arguments)
        Types.push_back(Argument->getType());
    return B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                            ("__heddle_check_" + Name).str(),
                            FunctionType::get(Result ? Result : B.getVoidTy(), Types, false)),
                        Arguments);
}

void Checker::checkUse(Instruction &I, Value *Taint, unsigned Problem) {
    IRBuilder<> B(&I);
    if (!isZero(Taint))
        callCheck(
            B, fastest("use"),
            {B.getInt32(Names.place(I, 0)->getZExtValue() + Problem), Taints::ofAny(B, Taint)});
}

static void markVariable(Checker &C, IRBuilder<> &B, Value &Variable, uint64_t Size, bool IsSet) {
    callCheck(B, "mark",
              {C.From.of(&Variable).Object, addressOf(B, &Variable), B.getInt32(Size),
               B.getInt32(IsSet ? 0 : UINT32_MAX)});
}

/// A variable is unset each time that its block is entered.
static void checkVariable(Checker &C, AllocaInst &Variable) {
    SmallVector<User *> Starts;
    copy_if(Variable.users(), std::back_inserter(Starts), startsLifetime);
    if (Starts.empty())
        Starts.push_back(&Variable);
    for (User *Start : Starts) {
        IRBuilder<> B(cast<Instruction>(Start)->getNextNode());
        markVariable(C, B, Variable, *Variable.getAllocationSize(Variable.getDataLayout()), false);
    }
}

static void checkIndex(Checker &C, CallInst &Marker) {
    Value *Index = Marker.getArgOperand(1);
    C.checkUse(Marker, C.Unset.of(Index), HD_CHECK_UNSET_ADDRESS);
    IRBuilder<> B(&Marker);
    unsigned Kind = cast<ConstantInt>(Marker.getArgOperand(3))->getZExtValue();
    callCheck(B, C.fastest("index"),
              {C.Names.place(Marker, Kind), C.From.of(Marker.getArgOperand(0)).Object, Index,
               Marker.getArgOperand(2)});
}

static void checkCall(Checker &C, CallInst &Call) {
    Function &Callee = *Call.getCalledFunction();
    IRBuilder<> B(&Call);
    if (Callee.getName() == IndexMarker) {
        checkIndex(C, Call);
    } else if (Callee.getName() == BarrierName) {
        callCheck(B, "fence", Call.getArgOperand(0));
        B.SetInsertPoint(Call.getNextNode());
        if (C.HasShadow)
            callCheck(B, "tick", Call.getArgOperand(0));
    } else if (Callee.getName() == SubGroupBarrierName) {
        B.SetInsertPoint(Call.getNextNode());
        callCheck(B, "sub_group_tick", Call.getArgOperand(0));
    } else if (Callee.getName() == "printf" && Callee.isDeclaration()) {
        for (Value *Printed : Call.args())
            C.checkUse(Call, C.Unset.of(Printed), HD_CHECK_UNSET_PRINT);
    } else if (isImageFunction(Callee)) {
        C.checkImageCall(Call);
    }
}

static Value *conditionOf(Instruction &I) {
    if (auto *Branch = dyn_cast<BranchInst>(&I))
        return Branch->isConditional() ? Branch->getCondition() : nullptr;
    return isa<SwitchInst>(I) ? cast<SwitchInst>(I).getCondition() : nullptr;
}

static void checkFunction(Function &F, Checker &C, const Companions &Passed) {
    std::vector<Instruction *> Original;
    for (BasicBlock *Block : ReversePostOrderTraversal(&F))
        append_range(Original, make_pointer_range(*Block));
    IRBuilder<> B(&F.front(), F.front().begin());
    for (Argument &A : F.args())
        if (A.hasByValAttr())
            markVariable(C, B, A, F.getDataLayout().getTypeAllocSize(A.getParamByValType()), true);

    for (Instruction *I : Original) {
        if (SmallVector<Access, 2> Accesses = accessesOf(*I); !Accesses.empty())
            C.checkAccesses(Accesses);
        else if (auto *Variable = dyn_cast<AllocaInst>(I))
            checkVariable(C, *Variable);
        else if (auto *Call = dyn_cast<CallInst>(I))
            checkCall(C, *Call);
        // The branches of a built-in function only compute its result.
        else if (Value *Condition = conditionOf(*I); Condition && !I->hasMetadata(BuiltinTag))
            C.checkUse(*I, C.Unset.of(Condition), HD_CHECK_UNSET_BRANCH);
        C.From.visit(*I);
        C.Unset.visit(*I);
    }
    C.From.finish();
    C.Unset.finish();
    for (const SmallVector<Use *, 4> &Operands : Passed.Sent.lookup(&F)) {
        Value *Sent = Operands[0]->get();
        Operands[1]->set(C.Unset.of(Sent));
        if (Sent->getType()->isPointerTy()) {
            Operands[2]->set(C.From.of(Sent).Object);
            Operands[3]->set(C.From.of(Sent).Offset);
        }
    }
}

/// Simulators find races in global memory from the instructions themselves.
static void exposeToSimulators(Instruction &I) {
    if (!isa<LoadInst, StoreInst>(I) || getLoadStoreType(&I)->isVectorTy())
        return;
    // A load that is moved loses its line.
    if (auto *Load = dyn_cast<LoadInst>(&I))
        Load->setVolatile(true);
    // An atomic load or store would be a plain instruction.
    if (!I.isAtomic() || !getLoadStoreType(&I)->isIntegerTy(32))
        return;
    IRBuilder<> B(&I);
    auto *Store = dyn_cast<StoreInst>(&I);
    AtomicRMWInst *Visible = B.CreateAtomicRMW(
        Store ? AtomicRMWInst::Xchg : AtomicRMWInst::Or, getLoadStorePointerOperand(&I),
        Store ? Store->getValueOperand() : Constant::getNullValue(I.getType()), Align(WordBytes),
        AtomicOrdering::SequentiallyConsistent);
    Visible->setVolatile(true);
    if (!Store)
        I.replaceAllUsesWith(Visible);
    I.eraseFromParent();
}

/// Sets up the work-item's hd_check_state.
static void addPrologue(Function &Body, bool HasShadow, bool PointersAreStored) {
    IRBuilder<> B(&Body.front(), Body.front().begin());
    if (PointersAreStored) {
        unsigned Words =
            HD_CHECK_STORED_POINTERS * sizeof(hd_check_stored_pointer) / sizeof(uint32_t);
        callCheck(B, "forget", addressOf(B, B.CreateAlloca(ArrayType::get(B.getInt32Ty(), Words))));
    }
    if (HasShadow)
        callCheck(B, "start", {});
}

static void linkChecks(Module &M) {
    for (CallInst *Marker : callsTo(M.getFunction(IndexMarker)))
        Marker->eraseFromParent();
    linkBuiltins(M);
    uint32_t Rounds =
        M.getFunction(SubGroupBarrierName) ? HD_STAMP_ROUND_MASK << HD_STAMP_ROUND : 0;
    for (CallInst *Call : callsTo(M.getFunction("__heddle_check_rounds"))) {
        Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), Rounds));
        Call->eraseFromParent();
    }
    for (CallInst *Call : callsTo(M.getFunction("__heddle_check_launch"))) {
        IRBuilder<> B(Call);
        Call->replaceAllUsesWith(
            createOperation(B, Operation::Bank, Call->getType(), HD_BANK_ARGUMENT_BLOCK));
        Call->eraseFromParent();
    }
}

void heddle::addChecks(Function &Body, Kernel &K) {
    Module &M = *Body.getParent();
    prepare(Body);
    removeUnused(M);
    K.BlockBytes = sizeof(hd_check_header) + Body.arg_size() * sizeof(hd_check_object);
    Labels Names(K.Checks.emplace().Labels);
    Objects Known(M, Names);
    Companions Passed;
    std::vector<Function *> Own;
    for (Function *F : calleesFirst(Body))
        if (F == &Body || !isBuiltin(*F))
            Own.push_back(F == &Body ? F : Passed.addTo(*F, Known));

    std::vector<Access> Accesses, Local;
    size_t Branches = 0;
    for (Function *F : Own)
        for (Instruction &I : instructions(*F)) {
            append_range(Accesses, accessesOf(I));
            Branches += conditionOf(I) != nullptr;
        }
    auto IsLocal = [](const Value &V) {
        return V.getType()->isPointerTy() && V.getType()->getPointerAddressSpace() == LocalSpace;
    };
    bool HasLocal = any_of(M.globals(), IsLocal) || any_of(Body.args(), IsLocal);
    copy_if(Accesses, std::back_inserter(Local), [&](const Access &A) {
        return A.space() == LocalSpace || (A.space() == AnySpace && HasLocal);
    });
    // A stamp has room only for the first sites.
    for (const Access &A : Local)
        Names.place(*A.I, A.Kind);
    bool HasShadow = !Local.empty();
    K.Checks->Granule = HasShadow ? granuleOf(Local) : 0;
    bool PointersAreStored = any_of(Accesses, [](const Access &A) {
        return isa<StoreInst>(A.I) && A.I->getOperand(0)->getType()->isPointerTy();
    });

    bool MayInline =
        !Body.hasFnAttribute(UnoptimizedAttribute) && Accesses.size() + Branches <= MaxInlineChecks;
    for (Function *F : Own) {
        Origins From(*F, Known, Passed, PointersAreStored);
        Taints Unset(*F, Names, Passed);
        Checker C{Names, From, Unset, MayInline, HasShadow};
        checkFunction(*F, C, Passed);
    }
    erase_if(Accesses,
             [](const Access &A) { return A.space() != GlobalSpace && A.space() != AnySpace; });
    for (const Access &A : Accesses)
        exposeToSimulators(*A.I);
    addPrologue(Body, HasShadow, PointersAreStored);
    watchPixels(M);
    linkChecks(M);
}

void heddle::addPrivateMarks(Kernel &K) {
    K.PrivateBytes =
        divideCeil(K.PrivateBytes, unsigned(HD_MARKS_PER_WORD)) * HD_CHECK_PRIVATE_UNIT;
}
