#include "compiler/opencl/Strides.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"

using namespace heddle;

/// Stands for a stride that is not known, such as a row's length.
static constexpr uint64_t Far = 1 << 16;
static constexpr unsigned DeepestExpression = 6;

unsigned heddle::narrowBytes(Instruction &I) {
    if (!isa<LoadInst, StoreInst>(I) || I.isVolatile() || I.isAtomic() ||
        getLoadStoreAddressSpace(&I) == PrivateSpace)
        return 0;
    Type *T = getLoadStoreType(&I);
    return T->isIntegerTy(8) ? 1 : T->isIntegerTy(16) ? 2 : 0;
}

Strides::Strides(Function &F, ScalarEvolution &Evolution) : Evolution(Evolution) {
    SmallVector<const Value *> Work(make_pointer_range(F.args()));
    for (const Instruction &I : instructions(F))
        if (const auto *Call = dyn_cast<CallInst>(&I); Call && Call->getCalledFunction())
            if (auto Op = operationOf(*Call->getCalledFunction());
                Op && (Op->first == Operation::LocalId || Op->first == Operation::GlobalId))
                Work.push_back(Call);
    while (!Work.empty())
        if (const Value *V = Work.pop_back_val(); PerLane.insert(V).second)
            append_range(Work, V->users());
}

std::pair<const SCEV *, int64_t> Strides::split(const SCEV *S) const {
    if (const auto *Known = dyn_cast<SCEVConstant>(S))
        return {Evolution.getZero(S->getType()), Known->getAPInt().getSExtValue()};
    if (!isa<SCEVAddExpr, SCEVAddRecExpr>(S))
        return {S, 0};
    // A sum has its constant first, and a recurrence its start.
    SmallVector<const SCEV *> Operands(S->operands());
    int64_t Offset = 0;
    std::tie(Operands[0], Offset) = split(Operands[0]);
    if (const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(S))
        return {Evolution.getAddRecExpr(Operands, Recurrence->getLoop(), SCEV::FlagAnyWrap),
                Offset};
    return {Evolution.getAddExpr(Operands), Offset};
}

std::pair<const SCEV *, int64_t> Strides::split(Instruction &Access) const {
    return split(Evolution.getSCEV(getLoadStorePointerOperand(&Access)));
}

/// The least step that any of the IDs gives, since warps are laid along that one, or 0 for none.
uint64_t Strides::laneStride(const SCEV *S, unsigned Depth) const {
    if (const auto *Unknown = dyn_cast<SCEVUnknown>(S))
        return !PerLane.contains(Unknown->getValue()) ? 0
               : isa<LoadInst>(Unknown->getValue())   ? Far
                                                      : 1;
    if (Depth == DeepestExpression)
        return 1;
    uint64_t Least = 0, Scale = 1;
    for (const SCEV *Operand : S->operands()) {
        if (uint64_t Stride = laneStride(Operand, Depth + 1))
            Least = Least ? std::min(Least, Stride) : Stride;
        else if (const auto *Known = dyn_cast<SCEVConstant>(Operand))
            Scale = std::min(Far, Scale * Known->getAPInt().abs().getLimitedValue(Far));
        else
            Scale = Far;
    }
    return isa<SCEVMulExpr>(S) ? std::min(Far, Least * Scale) : Least;
}

bool Strides::isScattered(Instruction &Access) const {
    return laneStride(Evolution.getSCEV(getLoadStorePointerOperand(&Access)), 0) > WordBytes;
}

bool Strides::prefersWord(Instruction &Access) const {
    using namespace PatternMatch;
    auto IsByte = [](Value *Factor) {
        const APInt *Known = nullptr;
        if (match(Factor, m_APInt(Known)))
            return Known->isIntN(8) || Known->isSignedIntN(8);
        return match(Factor, m_ZExtOrSExt(m_Value(Factor))) && Factor->getType()->isIntegerTy(8);
    };
    auto IsProduct = [&](User *U) {
        return Operator::getOpcode(U) == Instruction::Mul && all_of(U->operands(), IsByte);
    };
    return isScattered(Access) ||
           (Access.getFunction()->hasFnAttribute(DotProductAttribute) &&
            all_of(Access.users(),
                   [&](User *U) { return all_of(U->users(), IsProduct) && isa<CastInst>(U); }) &&
            isa<LoadInst>(Access));
}

bool Strides::repeatsWalk(const Loop &Inner) const {
    const Loop *Outer = Inner.getParentLoop();
    return Outer && Inner.getNumBlocks() == 1 && any_of(*Inner.getHeader(), [&](Instruction &I) {
               auto *Load = dyn_cast<LoadInst>(&I);
               const auto *Walk =
                   Load ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Load->getPointerOperand()))
                        : nullptr;
               return Walk && Walk->getLoop() == &Inner &&
                      Load->getPointerAddressSpace() == GlobalSpace && isScattered(I) &&
                      all_of(Walk->operands(),
                             [&](const SCEV *S) { return Evolution.isLoopInvariant(S, Outer); });
           });
}
