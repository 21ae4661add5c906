// Follows unset values through arithmetic. To hold, move or compute with one is no fault, so its
// taint only spreads, until Instrument.cpp finds it where it matters.
//
//   %sum = add %a, %b   ->   also %sum.taint = umax(%a.taint, %b.taint)
#include "compiler/check/Check.h"

using namespace heddle;

static unsigned lengthOf(const Type *T) {
    const auto *Vector = dyn_cast<FixedVectorType>(T);
    return Vector ? Vector->getNumElements() : 1;
}

static Value *elementOf(IRBuilderBase &B, Value *Taint, unsigned Index) {
    return Taint->getType()->isVectorTy() ? B.CreateExtractElement(Taint, Index) : Taint;
}

Type *Taints::typeFor(Type *T) {
    Type *Word = Type::getInt32Ty(T->getContext());
    return T->isVectorTy() ? FixedVectorType::get(Word, lengthOf(T)) : Word;
}

Value *Taints::join(IRBuilderBase &B, Value *Taint, Value *Other) {
    if (isZero(Taint) || Taint == Other)
        return Other;
    return isZero(Other) ? Taint : B.CreateBinaryIntrinsic(Intrinsic::umax, Taint, Other);
}

Value *Taints::ofAny(IRBuilderBase &B, Value *Taint) {
    Value *Any = B.getInt32(0);
    for (unsigned Index = 0; Index < lengthOf(Taint->getType()); ++Index)
        Any = join(B, Any, elementOf(B, Taint, Index));
    return Any;
}

Value *Taints::ofAll(IRBuilderBase &B, Value *Taint) {
    Value *All = elementOf(B, Taint, 0);
    for (unsigned Index = 1; Index < lengthOf(Taint->getType()) && !isZero(All); ++Index)
        All = B.CreateBinaryIntrinsic(Intrinsic::umin, All, elementOf(B, Taint, Index));
    return All;
}

/// For a result of this type: element by element if they are as many, or else all to each.
static Value *spread(IRBuilder<> &B, Value *Taint, Type *Wanted) {
    if (Taint->getType() == Wanted)
        return Taint;
    Value *Any = Taints::ofAny(B, Taint);
    return Wanted->isVectorTy() ? B.CreateVectorSplat(lengthOf(Wanted), Any) : Any;
}

/// For the same bytes seen as another vector.
static Value *regroup(IRBuilder<> &B, Value *Taint, Type *Wanted) {
    unsigned Old = lengthOf(Taint->getType()), New = lengthOf(Wanted);
    if (Old == 1 || New == 1 || Old == New)
        return spread(B, Taint, Wanted);
    Value *Result = Constant::getNullValue(Wanted);
    for (unsigned Part = 0; Part < divideCeil(Old, New); ++Part) {
        SmallVector<int> Sources;
        for (unsigned Index = 0; Index < New; ++Index)
            Sources.push_back(Index * Old / New + Part);
        Result = Taints::join(B, Result, B.CreateShuffleVector(Taint, Sources));
    }
    return Result;
}

Taints::Taints(Function &F, Labels &Names, const Companions &Passed) : Names(Names) {
    SmallVector<Value *> Pending;
    auto Start = [&](Value &V) {
        if (auto Found = Passed.Received.find(&V); Found != Passed.Received.end())
            Derived[&V] = Found->second[0];
        else if (auto *I = dyn_cast<Instruction>(&V);
                 !I ||
                 !(isa<LoadInst, AtomicRMWInst>(I) || I->hasMetadata(UnsetTag) ||
                   (isa<CallInst>(I) && isImageFunction(*cast<CallInst>(I)->getCalledFunction()))))
            return;
        Pending.push_back(&V);
    };
    for_each(F.args(), Start);
    for_each(instructions(F), Start);
    // The rest, such as most loops' counters, need no code.
    while (!Pending.empty())
        if (Value *Next = Pending.pop_back_val(); MayBeUnset.insert(Next).second)
            append_range(Pending, Next->users());
}

Value *Taints::of(Value *V) const {
    Value *Taint = Derived.lookup(V);
    return Taint ? Taint : Constant::getNullValue(typeFor(V->getType()));
}

void Taints::visit(Instruction &I) {
    // A struct is here only what carries a result and its companions, or an instruction's pair.
    if (!MayBeUnset.contains(&I) || Derived.contains(&I) || I.getType()->isVoidTy() ||
        I.getType()->isAggregateType())
        return;
    IRBuilder<> B(&I);
    set(&I, derive(B, I));
}

void Taints::finish() {
    for (PHINode *Phi : Phis)
        for (auto [Incoming, Block] : zip(Phi->incoming_values(), Phi->blocks()))
            cast<PHINode>(of(Phi))->addIncoming(of(Incoming), Block);
}

/// An element that the shuffle leaves open, as the fourth of three, goes with the one before it.
Value *Taints::ofShuffle(IRBuilder<> &B, ShuffleVectorInst &Shuffle) const {
    SmallVector<int> Sources(Shuffle.getShuffleMask());
    int Last = 0;
    for (int &Source : Sources)
        Last = Source = Source < 0 ? Last : Source;
    return B.CreateShuffleVector(of(Shuffle.getOperand(0)), of(Shuffle.getOperand(1)), Sources);
}

/// Code without branches drops a value by masking it, or by multiplying it with 0.
Value *Taints::unlessZeroed(IRBuilder<> &B, Value *Operand, Value *Other) const {
    Value *Taint = of(Operand);
    if (isZero(Taint) || (isa<ConstantInt>(Other) && !isZero(Other)))
        return Taint;
    Value *Counts = B.CreateIsNotNull(B.CreateFreeze(Other));
    if (!isZero(of(Other)))
        Counts = B.CreateOr(Counts, B.CreateIsNotNull(of(Other)));
    return B.CreateSelect(Counts, Taint, Constant::getNullValue(Taint->getType()));
}

Value *Taints::derive(IRBuilder<> &B, Instruction &I) {
    Type *Wanted = typeFor(I.getType());
    auto Operand = [&](unsigned Index) { return of(I.getOperand(Index)); };
    auto Whole = [&](unsigned Index) { return spread(B, Operand(Index), Wanted); };
    auto Within = [&](unsigned Index) {
        Value *Position = I.getOperand(Index);
        return B.CreateURem(isa<ConstantInt>(Position) ? Position : B.CreateFreeze(Position),
                            ConstantInt::get(Position->getType(), lengthOf(Operand(0)->getType())));
    };
    if (const MDNode *Tag = I.getMetadata(UnsetTag)) {
        unsigned Label =
            Names.variable(cast<MDString>(Tag->getOperand(0))->getString(), PrivateSpace,
                           I.getDataLayout().getTypeAllocSize(I.getType()));
        return ConstantInt::get(Wanted, HD_CHECK_PLACE(Label, 0, HD_CHECK_READ));
    }
    switch (I.getOpcode()) {
    case Instruction::PHI:
        Phis.push_back(cast<PHINode>(&I));
        return B.CreatePHI(Wanted, I.getNumOperands());
    case Instruction::Select:
        if (Operand(1) == Operand(2))
            break;
        return join(B, B.CreateSelect(B.CreateFreeze(I.getOperand(0)), Operand(1), Operand(2)),
                    Whole(0));
    case Instruction::ExtractElement:
        return join(B, B.CreateExtractElement(Operand(0), Within(1)), Operand(1));
    case Instruction::InsertElement:
        return join(B, B.CreateInsertElement(Operand(0), Operand(1), Within(2)), Whole(2));
    case Instruction::ShuffleVector:
        return ofShuffle(B, cast<ShuffleVectorInst>(I));
    case Instruction::BitCast:
        return regroup(B, Operand(0), Wanted);
    case Instruction::And:
    case Instruction::Mul:
        return join(B, unlessZeroed(B, I.getOperand(0), I.getOperand(1)),
                    unlessZeroed(B, I.getOperand(1), I.getOperand(0)));
    case Instruction::Call:
        // The result is another lane's operand, so this lane's may be unset.
        if (StringRef Name = cast<CallInst>(I).getCalledOperand()->getName();
            Name.contains("sub_group_") && (Name.contains("broadcast") || Name.contains("shuffle")))
            return Constant::getNullValue(Wanted);
        break;
    default:
        break;
    }
    Value *Taint = Constant::getNullValue(Wanted);
    for (unsigned Index = 0; Index < I.getNumOperands(); ++Index)
        Taint = join(B, Taint, Whole(Index));
    return Taint;
}
