// Clang reads and writes a whole vector to reach some of its components, which would undo what
// other work-items store to the rest. This narrows each access to the components that it names.
//
//   %old = load <4 x float>, ptr %p
//   %new = insertelement <4 x float> %old, float %y, i32 1   ->   %at = getelementptr float, %p, 1
//   store <4 x float> %new, ptr %p                                store float %y, ptr %at
#include "compiler/opencl/OpenCL.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/IR/InstIterator.h"

using namespace heddle;

namespace {

/// Accesses single components of the vector of a load or a store, in that instruction's place.
class Components {
  public:
    explicit Components(Instruction &Whole)
        : Whole(Whole), B(&Whole), Vector(cast<FixedVectorType>(getLoadStoreType(&Whole))) {}

    Value *load(Value *Index) {
        auto [Address, Alignment] = locate(Index);
        return B.CreateAlignedLoad(Vector->getElementType(), Address, Alignment,
                                   Whole.isVolatile());
    }

    void store(Value *Index, Value *Element) {
        auto [Address, Alignment] = locate(Index);
        B.CreateAlignedStore(Element, Address, Alignment, Whole.isVolatile());
    }

  private:
    /// An index wraps within the vector's room, which for three components holds four.
    std::pair<Value *, Align> locate(Value *Index) {
        Index = B.CreateAnd(B.CreateZExtOrTrunc(Index, B.getInt32Ty()),
                            PowerOf2Ceil(Vector->getNumElements()) - 1);
        auto *Known = dyn_cast<ConstantInt>(Index);
        uint64_t Offset = Vector->getScalarSizeInBits() / 8 * (Known ? Known->getZExtValue() : 1);
        return {B.CreateInBoundsGEP(Vector->getElementType(), getLoadStorePointerOperand(&Whole),
                                    Index),
                commonAlignment(getLoadStoreAlignment(&Whole), Offset)};
    }

    Instruction &Whole;
    IRBuilder<> B;
    FixedVectorType *Vector;
};

bool isVectorAccess(Instruction &I) {
    return isa<LoadInst, StoreInst>(I) && getLoadStoreType(&I)->isVectorTy() &&
           getLoadStoreType(&I)->getScalarSizeInBits() % 8 == 0;
}

/// A private vector that is indexed by a variable can stay in registers only if it is used whole,
/// and nobody but the checker can tell.
bool staysWhole(const LoadInst &Load, const Value *Index, bool Checking) {
    return !Checking && !isa<Constant>(Index) && !Load.isVolatile() &&
           isa<AllocaInst>(Load.getPointerOperand()->stripInBoundsOffsets());
}

/// The load with which Clang begins a store to components. Only shuffles come between the two.
LoadInst *loadBefore(StoreInst &Store) {
    Instruction *Before = Store.getPrevNode();
    while (isa_and_nonnull<ShuffleVectorInst, InsertElementInst>(Before))
        Before = Before->getPrevNode();
    auto *Load = dyn_cast_or_null<LoadInst>(Before);
    return Load && Load->getPointerOperand() == Store.getPointerOperand() ? Load : nullptr;
}

void narrowStore(StoreInst &Store, bool Checking) {
    LoadInst *Old = loadBefore(Store);
    if (!Old)
        return;
    // A swizzle that names every component.
    if (Old->use_empty()) {
        Old->eraseFromParent();
        return;
    }
    auto *New = dyn_cast<Instruction>(Store.getValueOperand());
    if (!isa_and_nonnull<InsertElementInst, ShuffleVectorInst>(New) || New->getOperand(0) != Old ||
        !Old->hasOneUse() || !New->hasOneUse() || New->getType() != Old->getType())
        return;
    if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(New)) {
        ArrayRef<int> Mask = Shuffle->getShuffleMask();
        int Count = int(Mask.size());
        for (int Index = 0; Index < Count; ++Index)
            if (Mask[Index] != Index && Mask[Index] < Count)
                return;
        // `v = v.xyzw` is a store of the whole.
        if (Shuffle->isIdentity())
            return;
        IRBuilder<> B(&Store);
        for (int Index = 0; Index < Count; ++Index)
            if (Mask[Index] >= Count)
                Components(Store).store(
                    B.getInt32(Index),
                    B.CreateExtractElement(Shuffle->getOperand(1), Mask[Index] - Count));
    } else if (staysWhole(*Old, New->getOperand(2), Checking)) {
        return;
    } else {
        Components(Store).store(New->getOperand(2), New->getOperand(1));
    }
    Store.eraseFromParent();
    New->eraseFromParent();
    Old->eraseFromParent();
}

SmallBitVector usedComponents(const LoadInst &Load) {
    unsigned Count = cast<FixedVectorType>(Load.getType())->getNumElements();
    SmallBitVector Used(Count);
    for (const Use &U : Load.uses()) {
        const User *By = U.getUser();
        auto Mark = [&](uint64_t Index) {
            if (Index < Count)
                Used.set(Index);
        };
        if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(By))
            for (int Index : Shuffle->getShuffleMask())
                Mark(Index - U.getOperandNo() * Count);
        else if (isa<ExtractElementInst>(By) && isa<ConstantInt>(By->getOperand(1)))
            Mark(cast<ConstantInt>(By->getOperand(1))->getLimitedValue());
        else
            Used.set();
    }
    return Used;
}

void narrowLoad(LoadInst &Load, bool Checking) {
    if (Load.use_empty())
        return;
    auto *Pick = dyn_cast<ExtractElementInst>(Load.user_back());
    if (Pick && Load.hasOneUse()) {
        if (staysWhole(Load, Pick->getIndexOperand(), Checking))
            return;
        // Clang works out an index after it has loaded the vector.
        if (isa<Instruction>(Pick->getIndexOperand()))
            Load.moveBefore(Pick);
        Pick->replaceAllUsesWith(Components(Load).load(Pick->getIndexOperand()));
        Pick->eraseFromParent();
    } else {
        SmallBitVector Used = usedComponents(Load);
        if (Used.all())
            return;
        IRBuilder<> B(&Load);
        Value *Part = Constant::getNullValue(Load.getType());
        for (unsigned Index : Used.set_bits())
            Part = B.CreateInsertElement(Part, Components(Load).load(B.getInt32(Index)), Index);
        Load.replaceAllUsesWith(Part);
    }
    Load.eraseFromParent();
}

} // namespace

void heddle::narrowComponentAccesses(Module &M, bool Checking) {
    for (Function &F : M) {
        for (Instruction &I : make_early_inc_range(instructions(F)))
            if (isa<StoreInst>(I) && isVectorAccess(I))
                narrowStore(cast<StoreInst>(I), Checking);
        SmallVector<LoadInst *> Loads;
        for (Instruction &I : instructions(F))
            if (isa<LoadInst>(I) && isVectorAccess(I))
                Loads.push_back(cast<LoadInst>(&I));
        for (LoadInst *Load : Loads)
            narrowLoad(*Load, Checking);
    }
}
