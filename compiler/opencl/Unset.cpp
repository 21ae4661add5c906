// To LLVM, a variable that was never set may differ at each use, and a branch on it never happens.
// Here it has one value.
//
// A scalar or vector starts as 0. Clearing an array would cost time at every run, so it is filled
// with a byte that the optimiser cannot know. If the optimiser makes no use of that byte, the fill
// is dropped afterwards, and the array holds whatever its memory does.
#include "compiler/opencl/OpenCL.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace heddle;

static constexpr StringRef UnknownByte = "heddle.unset", FillMark = "heddle.fill";

namespace {

/// Where a variable comes to life, and how many of its first bytes are set before any is used.
struct Birth {
    AllocaInst *Variable;
    Instruction *At;
    uint64_t SetBytes;
};

} // namespace

/// How much of the variable its first use after `At` sets, if that is in the same block.
static uint64_t bytesSetAfter(AllocaInst &Variable, Instruction &At) {
    Instruction *First = nullptr;
    for (User *By : Variable.users())
        if (auto *I = cast<Instruction>(By); I->getParent() == At.getParent() &&
                                             At.comesBefore(I) && (!First || I->comesBefore(First)))
            First = I;
    if (auto *Store = dyn_cast_or_null<StoreInst>(First);
        Store && Store->getPointerOperand() == &Variable &&
        !Store->getValueOperand()->getType()->isAggregateType())
        return Variable.getDataLayout().getTypeStoreSize(Store->getValueOperand()->getType());
    if (auto *Block = dyn_cast_or_null<MemIntrinsic>(First);
        Block && Block->getRawDest() == &Variable)
        if (auto *Length = dyn_cast<ConstantInt>(Block->getLength()))
            return Length->getZExtValue();
    return 0;
}

static void findBirths(AllocaInst &Variable, std::vector<Birth> &Births) {
    size_t Before = Births.size();
    for (User *By : Variable.users())
        if (auto *Start = dyn_cast<IntrinsicInst>(By);
            Start && Start->getIntrinsicID() == Intrinsic::lifetime_start)
            Births.push_back({&Variable, Start, bytesSetAfter(Variable, *Start)});
    if (Births.size() > Before || Variable.use_empty())
        return;
    // Clang's temporaries live in one block.
    BasicBlock *Home = cast<Instruction>(Variable.user_back())->getParent();
    bool IsTemporary = Home != Variable.getParent() && all_of(Variable.users(), [&](User *By) {
                           return cast<Instruction>(By)->getParent() == Home;
                       });
    Instruction &From = IsTemporary ? Home->front() : Variable;
    bool UsedAtOnce = is_contained(From.operands(), &Variable);
    Births.push_back({&Variable, &Variable, UsedAtOnce ? 0 : bytesSetAfter(Variable, From)});
}

static void fill(const Birth &Born, Instruction *PastVariables, unsigned Number) {
    AllocaInst *Variable = Born.Variable;
    const DataLayout &Layout = Variable->getDataLayout();
    IRBuilder<> B(Born.At != Variable                    ? Born.At->getNextNode()
                  : Variable->comesBefore(PastVariables) ? PastVariables
                                                         : Variable->getNextNode());
    Type *T = Variable->getAllocatedType();
    uint64_t Set = Born.SetBytes, Size = *Variable->getAllocationSize(Layout);
    if (!T->isAggregateType() && Set < Layout.getTypeStoreSize(T) && Size > 0) {
        B.CreateAlignedStore(Constant::getNullValue(T), Variable, Variable->getAlign());
        Set = Layout.getTypeStoreSize(T);
    }
    if (Set >= Size)
        return;
    Value *Byte = B.CreateCall(
        declareOpaque(*Variable->getModule(), UnknownByte, B.getInt8Ty(), B.getInt32Ty()),
        B.getInt32(Number));
    Value *Rest = Set ? B.CreateConstInBoundsGEP1_32(B.getInt8Ty(), Variable, Set) : Variable;
    B.CreateMemSet(Rest, Byte, B.getInt32(Size - Set), commonAlignment(Variable->getAlign(), Set))
        ->setMetadata(FillMark, MDNode::get(B.getContext(), {}));
}

static Constant *withoutUndef(Constant *C) {
    if (isa<UndefValue>(C))
        return Constant::getNullValue(C->getType());
    if (!isa<ConstantAggregate>(C))
        return C;
    SmallVector<Constant *> Parts;
    for (Value *Part : C->operands())
        Parts.push_back(withoutUndef(cast<Constant>(Part)));
    if (auto *Struct = dyn_cast<StructType>(C->getType()))
        return ConstantStruct::get(Struct, Parts);
    auto *Array = dyn_cast<ArrayType>(C->getType());
    return Array ? ConstantArray::get(Array, Parts) : ConstantVector::get(Parts);
}

void heddle::fillUnset(Module &M) {
    for (GlobalVariable &Variable : M.globals())
        if (Variable.hasInitializer() && Variable.getAddressSpace() != LocalSpace)
            Variable.setInitializer(withoutUndef(Variable.getInitializer()));
    unsigned Number = 0;
    for (Function &F : M) {
        std::vector<Birth> Births;
        for (Instruction &I : instructions(F)) {
            for (Use &Operand : I.operands())
                if (isa<UndefValue, ConstantAggregate>(Operand))
                    Operand = withoutUndef(cast<Constant>(Operand));
            if (auto *Variable = dyn_cast<AllocaInst>(&I); Variable && Variable->isStaticAlloca())
                findBirths(*Variable, Births);
        }
        if (Births.empty())
            continue;
        Instruction *PastVariables = &*F.front().getFirstNonPHIOrDbgOrAlloca();
        for (const Birth &Born : Births)
            fill(Born, PastVariables, Number++);
    }
}

void heddle::dropUnusedFills(Module &M) {
    Function *Unknown = M.getFunction(UnknownByte);
    auto IsFill = [](User *By) { return cast<Instruction>(By)->hasMetadata(FillMark); };
    auto NumberOf = [](CallInst *Byte) { return Byte->getArgOperand(0); };
    std::vector<CallInst *> Bytes = callsTo(Unknown);
    SmallPtrSet<Value *, 8> Used;
    for (CallInst *Byte : Bytes)
        if (!all_of(Byte->users(), IsFill))
            Used.insert(NumberOf(Byte));
    for (CallInst *Byte : Bytes) {
        if (!Used.contains(NumberOf(Byte)))
            while (!Byte->use_empty())
                Byte->user_back()->eraseFromParent();
        Byte->replaceAllUsesWith(Constant::getNullValue(Byte->getType()));
        Byte->eraseFromParent();
    }
    if (Unknown)
        Unknown->eraseFromParent();
}
