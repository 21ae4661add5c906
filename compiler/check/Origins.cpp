// Finds the object behind each pointer. It and the offset travel beside the pointer, which itself
// stays as it is and may point anywhere until it is used. The offset has 64 bits, and so goes on
// where the address wraps.
//
//   %p = phi [%a, %left], [%b, %right]   ->   also phi [%a.object, %left], [%b.object, %right]
#include "compiler/check/Check.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace heddle;

void Origins::visit(Instruction &I) {
    IRBuilder<> B(&I);
    if (auto *Store = dyn_cast<StoreInst>(&I)) {
        Value *Stored = Store->getValueOperand();
        if (!Stored->getType()->isPointerTy())
            return;
        Origin Source = of(Stored);
        callCheck(B, "remember",
                  {addressOf(B, Store->getPointerOperand()), addressOf(B, Stored), Source.Object,
                   Source.Offset});
    } else if (I.getType()->isPointerTy()) {
        if (!isa<PHINode>(I))
            B.SetInsertPoint(I.getNextNode());
        Origin Source = derive(B, &I);
        Derived[&I] = Source;
    }
}

void Origins::finish() {
    for (PHINode *Phi : Phis)
        for (auto [Incoming, Block] : zip(Phi->incoming_values(), Phi->blocks())) {
            Origin Arriving = of(Incoming), Joined = of(Phi);
            cast<PHINode>(Joined.Object)->addIncoming(Arriving.Object, Block);
            cast<PHINode>(Joined.Offset)->addIncoming(Arriving.Offset, Block);
        }
}

Origin Origins::of(Value *Pointer) {
    if (auto Found = Derived.find(Pointer); Found != Derived.end())
        return Found->second;
    // What is no instruction holds everywhere.
    IRBuilder<> B(&F.front(), F.front().begin());
    Origin Source = derive(B, Pointer);
    return Derived[Pointer] = Source;
}

Origin Origins::derive(IRBuilder<> &B, Value *Pointer) {
    const DataLayout &Layout = F.getDataLayout();
    if (auto Found = Passed.Received.find(Pointer); Found != Passed.Received.end())
        return {Found->second[1], Found->second[2]};
    if (auto *A = dyn_cast<Argument>(Pointer))
        return ofArgument(B, *A);
    if (auto *Private = dyn_cast<AllocaInst>(Pointer))
        return Known.ofVariable(*Private, *Private->getAllocationSize(Layout));
    if (auto *Global = dyn_cast<GlobalVariable>(Pointer))
        return Known.ofVariable(*Global, Layout.getTypeAllocSize(Global->getValueType()));
    if (auto *Element = dyn_cast<GEPOperator>(Pointer))
        return ofElement(B, *Element);
    if (isa<AddrSpaceCastOperator, FreezeInst>(Pointer))
        return of(cast<User>(Pointer)->getOperand(0));
    if (Operator::getOpcode(Pointer) == Instruction::IntToPtr)
        return ofNumber(B, *cast<Operator>(Pointer));
    if (auto *Load = dyn_cast<LoadInst>(Pointer); Load && PointersAreStored)
        return ofLoad(B, *Load);
    if (auto *Phi = dyn_cast<PHINode>(Pointer)) {
        Phis.push_back(Phi);
        return {B.CreatePHI(B.getPtrTy(ConstantSpace), 2), B.CreatePHI(B.getInt64Ty(), 2)};
    }
    if (auto *Select = dyn_cast<SelectInst>(Pointer)) {
        Origin Yes = of(Select->getTrueValue()), No = of(Select->getFalseValue());
        return {B.CreateSelect(Select->getCondition(), Yes.Object, No.Object),
                B.CreateSelect(Select->getCondition(), Yes.Offset, No.Offset)};
    }
    return Known.unknown(Pointer->getType());
}

/// Of the kernel.
Origin Origins::ofArgument(IRBuilder<> &B, Argument &A) {
    if (A.hasByValAttr())
        return Known.ofVariable(A, F.getDataLayout().getTypeAllocSize(A.getParamByValType()));
    Value *Header = callCheck(B, "launch", {}, B.getPtrTy(ConstantSpace));
    return {B.CreateConstGEP1_32(B.getInt8Ty(), Header,
                                 sizeof(hd_check_header) + A.getArgNo() * sizeof(hd_check_object)),
            B.getInt64(0)};
}

/// The bytes that an index stands for, before anything cut it down to 32 bits.
static Value *bytesFor(IRBuilder<> &B, Value *Index, uint64_t Stride) {
    // This is how vload and vstore count elements.
    if (auto *Scaled = dyn_cast<BinaryOperator>(Index); Scaled && Scaled->hasMetadata(BuiltinTag)) {
        auto *By = dyn_cast<ConstantInt>(Scaled->getOperand(1));
        bool Shifts = Scaled->getOpcode() == Instruction::Shl;
        if (By && By->getZExtValue() <= 16 && (Shifts || Scaled->getOpcode() == Instruction::Mul))
            return bytesFor(B, Scaled->getOperand(0),
                            Shifts ? Stride << By->getZExtValue() : Stride * By->getZExtValue());
    }
    // Clang's own conversion of a subscript has one of these names, and a cast has another.
    if (auto *Cut = dyn_cast<TruncInst>(Index);
        Cut && Cut->getSrcTy()->isIntegerTy(64) && Cut->getName().starts_with("idx"))
        Index = Cut->getOperand(0);
    // `p - n` is `p + -n`.
    if (auto *Negated = dyn_cast<BinaryOperator>(Index);
        Negated && Negated->getName().starts_with("idx.neg"))
        return B.CreateNeg(bytesFor(B, Negated->getOperand(1), Stride));
    if (Index->getType()->isIntegerTy(64) && Stride) {
        int64_t Far = divideCeil(uint64_t(1) << HD_CHECK_FAR_SHIFT, Stride);
        Index = B.CreateBinaryIntrinsic(Intrinsic::smin, Index, B.getInt64(Far));
        Index = B.CreateBinaryIntrinsic(Intrinsic::smax, Index, B.getInt64(-Far));
    }
    return B.CreateMul(B.CreateSExtOrTrunc(Index, B.getInt64Ty()), B.getInt64(Stride));
}

Origin Origins::ofElement(IRBuilder<> &B, GEPOperator &Element) {
    const DataLayout &Layout = F.getDataLayout();
    Origin Source = of(Element.getPointerOperand());
    for (auto Step = gep_type_begin(Element); Step != gep_type_end(Element); ++Step) {
        StructType *Struct = Step.getStructTypeOrNull();
        Value *Bytes =
            Struct ? B.getInt64(Layout.getStructLayout(Struct)->getElementOffset(
                         cast<ConstantInt>(Step.getOperand())->getZExtValue()))
                   : bytesFor(B, Step.getOperand(), Step.getSequentialElementStride(Layout));
        if (!isZero(Bytes))
            Source.Offset = isZero(Source.Offset) ? Bytes : B.CreateAdd(Source.Offset, Bytes);
    }
    return Source;
}

/// A pointer that only constants have changed as a number, as in aligning it, keeps its object.
Origin Origins::ofNumber(IRBuilder<> &B, Operator &Cast) {
    Value *Number = Cast.getOperand(0);
    while (isa<ZExtInst, SExtInst, TruncInst>(Number) ||
           (is_contained({Instruction::Add, Instruction::Sub, Instruction::And, Instruction::Or},
                         Operator::getOpcode(Number)) &&
            isa<ConstantInt>(cast<User>(Number)->getOperand(1))))
        Number = cast<User>(Number)->getOperand(0);
    auto *Start = dyn_cast<PtrToIntOperator>(Number);
    if (!Start || !isa<Instruction>(Cast))
        return Known.unknown(Cast.getType());
    Origin Source = of(Start->getPointerOperand());
    Value *Moved = B.CreateSub(addressOf(B, &Cast), addressOf(B, Start->getPointerOperand()));
    return {Source.Object, B.CreateAdd(Source.Offset, B.CreateSExt(Moved, B.getInt64Ty()))};
}

Origin Origins::ofLoad(IRBuilder<> &B, LoadInst &Load) {
    Value *Both = callCheck(B, "recall",
                            {addressOf(B, Load.getPointerOperand()), addressOf(B, &Load),
                             Known.unknown(Load.getType()).Object},
                            FixedVectorType::get(B.getInt64Ty(), 2));
    return {B.CreateIntToPtr(B.CreateExtractElement(Both, 1), B.getPtrTy(ConstantSpace)),
            B.CreateExtractElement(Both, uint64_t(0))};
}
