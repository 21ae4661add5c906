// Finds the object behind each pointer. Its bounds travel beside the pointer, which itself stays as
// it is and may point anywhere until it is used.
//
//   %p = phi [%a, %left], [%b, %right]   ->   also %base = phi [%a.base, %left], [%b.base, %right]
#include "compiler/check/Check.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace heddle;

/// Words of the table of stored pointers: see `struct stored_pointer` in the library.
static constexpr unsigned TableWords = HD_CHECK_STORED_POINTERS * (Origin::Count + 2);

unsigned Labels::site(const Instruction &I) {
    const DILocation *At = I.getDebugLoc();
    auto Key = At ? std::tuple(At->getFilename(), At->getLine(), At->getColumn())
                  : std::tuple(StringRef(), 0u, 0u);
    auto [Entry, IsNew] = Sites.try_emplace(Key, All.size());
    if (IsNew)
        All.push_back(
            {std::get<0>(Key).str(), {HD_LABEL_SITE, 0, std::get<1>(Key), std::get<2>(Key), 0}});
    return Entry->second;
}

unsigned Labels::variable(StringRef Name, uint32_t Kind, uint32_t Size) {
    All.push_back({Name.str(), {Kind, 0, 0, 0, Size}});
    return All.size() - 1;
}

Origins::Origins(Instruction &Header, Labels &Names, ArrayRef<Access> Accesses)
    : Header(Header), Names(Names) {
    SmallVector<StoreInst *> Stores;
    for (const Access &A : Accesses)
        if (auto *Store = dyn_cast<StoreInst>(A.I);
            Store && Store->getValueOperand()->getType()->isPointerTy())
            Stores.push_back(Store);
    if (Stores.empty())
        return;
    IRBuilder<> B(&Header);
    Table = B.CreateAlloca(ArrayType::get(B.getInt32Ty(), TableWords));
    B.SetInsertPoint(Header.getNextNode());
    callCheck(B, "forget", Table);
    for (StoreInst *Store : Stores) {
        Origin Stored = of(Store->getValueOperand());
        B.SetInsertPoint(Store);
        SmallVector<Value *> Arguments = {
            Table, B.CreatePtrToInt(Store->getPointerOperand(), B.getInt32Ty()),
            B.CreatePtrToInt(Store->getValueOperand(), B.getInt32Ty())};
        append_range(Arguments, Stored.Words);
        callCheck(B, "remember", Arguments);
    }
}

Origin Origins::of(Value *Pointer) {
    while (isa<GEPOperator, AddrSpaceCastOperator>(Pointer))
        Pointer = cast<User>(Pointer)->getOperand(0);
    if (auto Found = Known.find(Pointer); Found != Known.end())
        return Found->second;
    Origin Derived = derive(Pointer);
    return Known[Pointer] = Derived;
}

Origin Origins::derive(Value *Pointer) {
    const DataLayout &Layout = Header.getDataLayout();
    if (auto *A = dyn_cast<Argument>(Pointer))
        return A->hasByValAttr() ? ofVariable(*A, Layout.getTypeAllocSize(A->getParamByValType()))
                                 : ofArgument(*A);
    if (auto *Private = dyn_cast<AllocaInst>(Pointer))
        return ofVariable(*Private, *Private->getAllocationSize(Layout));
    if (auto *Global = dyn_cast<GlobalVariable>(Pointer))
        return ofVariable(*Global, Layout.getTypeAllocSize(Global->getValueType()));
    if (auto *Phi = dyn_cast<PHINode>(Pointer))
        return ofPhi(*Phi);
    if (auto *Load = dyn_cast<LoadInst>(Pointer); Load && Table)
        return ofLoad(*Load);
    Origin Result = unknown();
    if (auto *Select = dyn_cast<SelectInst>(Pointer)) {
        Origin Yes = of(Select->getTrueValue()), No = of(Select->getFalseValue());
        for (auto [Index, Word] : enumerate(Result.Words))
            Word = IRBuilder<>(Select).CreateSelect(Select->getCondition(), Yes[Index], No[Index]);
    }
    return Result;
}

Origin Origins::unknown() {
    IRBuilder<> B(Header.getContext());
    return {{B.getInt32(0), B.getInt32(UINT32_MAX), B.getInt32(UINT32_MAX),
             B.getInt32(HD_CHECK_UNKNOWN)}};
}

Origin Origins::ofArgument(Argument &A) {
    IRBuilder<> B(Header.getNextNode());
    auto Field = [&](size_t Offset) {
        Offset += sizeof(hd_check_header) + A.getArgNo() * sizeof(hd_check_argument);
        return B.CreateLoad(B.getInt32Ty(), B.CreateConstGEP1_32(B.getInt8Ty(), &Header, Offset));
    };
    return {{B.CreatePtrToInt(&A, B.getInt32Ty()), Field(offsetof(hd_check_argument, readable)),
             Field(offsetof(hd_check_argument, writable)), B.getInt32(A.getArgNo())}};
}

/// Clang calls a kernel's local `tile` "kernel.tile", and inlining calls a private `row` "row.i".
static StringRef sourceName(const Value &Variable) {
    auto [First, Rest] = Variable.getName().split('.');
    if (First.empty() || (First == "agg" && Rest.starts_with("tmp")))
        return "(a literal or temporary)";
    return isa<GlobalVariable>(Variable) && !Rest.empty() && !isDigit(Rest[0])
               ? Rest.split('.').first
               : First;
}

Origin Origins::ofVariable(Value &Variable, uint64_t Size) {
    unsigned Space = Variable.getType()->getPointerAddressSpace();
    uint32_t Kind = Space == PrivateSpace ? HD_LABEL_PRIVATE
                    : Space == LocalSpace ? HD_LABEL_LOCAL
                                          : HD_LABEL_CONSTANT;
    IRBuilder<> B(Header.getNextNode());
    return {{B.CreatePtrToInt(&Variable, B.getInt32Ty()), B.getInt32(Size),
             B.getInt32(Kind == HD_LABEL_CONSTANT ? 0 : Size),
             B.getInt32(HD_CHECK_VARIABLE + Names.variable(sourceName(Variable), Kind, Size))}};
}

Origin Origins::ofPhi(PHINode &Phi) {
    // Most pointers that move in a loop stay in one object.
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(&Phi, Objects, nullptr, /*MaxLookup=*/0);
    if (Objects.size() == 1 && isa<Argument, AllocaInst, GlobalVariable>(Objects[0]))
        return of(const_cast<Value *>(Objects[0]));

    IRBuilder<> B(&Phi);
    Origin Joined{};
    for (Value *&Word : Joined.Words)
        Word = B.CreatePHI(B.getInt32Ty(), Phi.getNumIncomingValues());
    Known[&Phi] = Joined;
    for (auto [Incoming, Block] : zip(Phi.incoming_values(), Phi.blocks())) {
        Origin Arriving = of(Incoming);
        for (auto [Index, Word] : enumerate(Joined.Words))
            cast<PHINode>(Word)->addIncoming(Arriving[Index], Block);
    }
    return Joined;
}

Origin Origins::ofLoad(LoadInst &Load) {
    IRBuilder<> B(Load.getNextNode());
    auto *Words = FixedVectorType::get(B.getInt32Ty(), Origin::Count);
    Value *Recalled = callCheck(B, "recall",
                                {Table, B.CreatePtrToInt(Load.getPointerOperand(), B.getInt32Ty()),
                                 B.CreatePtrToInt(&Load, B.getInt32Ty())},
                                Words);
    Origin Result{};
    for (auto [Index, Word] : enumerate(Result.Words))
        Word = B.CreateExtractElement(Recalled, Index);
    return Result;
}
