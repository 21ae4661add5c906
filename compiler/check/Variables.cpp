// Moves private variables to registers. Those need no checks of bounds, and no marks.
#include "compiler/check/Check.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace heddle;

/// A variable starts with a value of its own, and again each time that its block is entered.
static void giveFirstValues(AllocaInst &Variable) {
    SmallVector<Instruction *> Starts = {&Variable};
    for (User *U : Variable.users())
        if (startsLifetime(U))
            Starts.push_back(cast<Instruction>(U));
    LLVMContext &Context = Variable.getContext();
    for (Instruction *Start : Starts) {
        IRBuilder<> B(Start->getNextNode());
        auto *First = B.Insert(new FreezeInst(Constant::getNullValue(Variable.getAllocatedType())));
        First->setMetadata(UnsetTag,
                           MDNode::get(Context, MDString::get(Context, Variable.getName())));
        B.CreateStore(First, &Variable);
    }
}

/// Whether this is the address of a fixed component, which is only loaded or stored.
static bool isPlainComponent(const User *U, const FixedVectorType &Vector) {
    const auto *Address = dyn_cast<GetElementPtrInst>(U);
    if (!Address || Address->getSourceElementType() != Vector.getElementType())
        return false;
    const auto *Index = dyn_cast<ConstantInt>(Address->getOperand(1));
    return Index && Index->getValue().ult(Vector.getNumElements()) &&
           all_of(Address->users(), [&](const User *By) {
               return isa<LoadInst, StoreInst>(By) && !cast<Instruction>(By)->isVolatile() &&
                      getLoadStoreType(const_cast<User *>(By)) == Vector.getElementType();
           });
}

/// Lets a private vector live in registers, where an unset component keeps the name of its source.
static void useWhole(AllocaInst &Variable) {
    auto *Vector = dyn_cast<FixedVectorType>(Variable.getAllocatedType());
    if (!Vector || !all_of(Variable.users(), [&](const User *U) {
            return isPlainComponent(U, *Vector) || getLoadStorePointerOperand(U) == &Variable ||
                   cast<Instruction>(U)->isLifetimeStartOrEnd();
        }))
        return;
    for (User *U : to_vector(Variable.users())) {
        if (!isPlainComponent(U, *Vector))
            continue;
        for (User *By : to_vector(U->users())) {
            IRBuilder<> B(cast<Instruction>(By));
            Value *Old = B.CreateLoad(Vector, &Variable), *Index = U->getOperand(1);
            if (isa<LoadInst>(By))
                By->replaceAllUsesWith(B.CreateExtractElement(Old, Index));
            else
                B.CreateStore(B.CreateInsertElement(Old, By->getOperand(0), Index), &Variable);
            cast<Instruction>(By)->eraseFromParent();
        }
        cast<Instruction>(U)->eraseFromParent();
    }
}

void heddle::promoteVariables(Function &F) {
    for (Instruction &I : F.getEntryBlock())
        if (auto *Variable = dyn_cast<AllocaInst>(&I))
            useWhole(*Variable);
    DominatorTree Tree(F);
    // Promoting `p` in `p = &x` may free `x` in its turn.
    for (SmallVector<AllocaInst *> Promotable;; Promotable.clear()) {
        for (Instruction &I : F.getEntryBlock())
            if (auto *Variable = dyn_cast<AllocaInst>(&I); Variable && isAllocaPromotable(Variable))
                Promotable.push_back(Variable);
        if (Promotable.empty())
            break;
        for (AllocaInst *Variable : Promotable)
            giveFirstValues(*Variable);
        PromoteMemToReg(Promotable, Tree);
    }
    for (Instruction &I : make_early_inc_range(instructions(F)))
        if (isa<FreezeInst>(I) && I.use_empty())
            I.eraseFromParent();
}
