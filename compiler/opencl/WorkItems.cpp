// The built-in functions that are an instruction or a word of the bank: IDs, sizes and barriers.
#include "compiler/opencl/OpenCL.h"
#include "hw/config.h"
#include "llvm/IR/MDBuilder.h"

using namespace heddle;

namespace {

constexpr unsigned Dimensions = 3;

struct Query {
    StringRef Name;
    std::optional<unsigned> FirstWord;
    bool AddsLocalId;
    /// The answer for a dimension past the third.
    unsigned Beyond;
};

constexpr Query Queries[] = {
    {"_Z12get_local_idj", std::nullopt, true, 0},
    {"_Z13get_global_idj", HD_BANK_GROUP_BASE, true, 0},
    {"_Z12get_group_idj", HD_BANK_GROUP_ID, false, 0},
    {"_Z17get_global_offsetj", HD_BANK_GLOBAL_OFFSET, false, 0},
    {"_Z14get_local_sizej", HD_BANK_LOCAL_SIZE, false, 1},
    {"_Z15get_global_sizej", HD_BANK_GLOBAL_SIZE, false, 1},
    {"_Z14get_num_groupsj", HD_BANK_GROUP_COUNT, false, 1},
};
constexpr StringRef WorkDim = "_Z12get_work_dimv", Barrier = "_Z7barrierj", Fence = "_Z9mem_fencej";

Value *withRange(CallInst *Call, uint32_t Least, uint32_t Most) {
    Call->setMetadata(
        LLVMContext::MD_range,
        MDBuilder(Call->getContext()).createRange(APInt(32, Least), APInt(32, Most + 1)));
    return Call;
}

Value *answer(IRBuilder<> &B, const Query &Q, unsigned Dimension, const Kernel &K) {
    uint32_t Required = K.GroupSize[Dimension], Most = Required ? Required : HD_MAX_GROUP_SIZE;
    Value *Result = nullptr;
    if (Q.FirstWord) {
        CallInst *Word =
            createOperation(B, Operation::Bank, B.getInt32Ty(), *Q.FirstWord + Dimension);
        Result = Word;
        if (Q.FirstWord == HD_BANK_LOCAL_SIZE)
            return Required ? B.getInt32(Required) : withRange(Word, 1, Most);
    }
    if (!Q.AddsLocalId || Most == 1)
        return Result ? Result : B.getInt32(0);
    Value *Id =
        withRange(createOperation(B, Operation::LocalId, B.getInt32Ty(), Dimension), 0, Most - 1);
    return Result ? B.CreateNUWAdd(Result, Id) : Id;
}

Value *answer(IRBuilder<> &B, const Query &Q, Value *Dimension, const Kernel &K) {
    Value *Result = B.getInt32(Q.Beyond);
    if (const auto *Known = dyn_cast<ConstantInt>(Dimension))
        return Known->uge(Dimensions) ? Result : answer(B, Q, Known->getZExtValue(), K);
    for (unsigned Each = 0; Each < Dimensions; ++Each) {
        Value *IsThis = B.CreateICmpEQ(Dimension, B.getInt32(Each));
        Result = B.CreateSelect(IsThis, answer(B, Q, Each, K), Result);
    }
    return Result;
}

void replaceCalls(Module &M, StringRef Name, function_ref<Value *(IRBuilder<> &, CallInst &)> By) {
    for (CallInst *Call : callsTo(M.getFunction(Name))) {
        IRBuilder<> B(Call);
        Call->replaceAllUsesWith(By(B, *Call));
        Call->eraseFromParent();
    }
}

} // namespace

bool heddle::isWorkItemFunction(StringRef Name) {
    return is_contained({WorkDim, Barrier, Fence}, Name) ||
           any_of(Queries, [&](const Query &Q) { return Q.Name == Name; });
}

void heddle::lowerWorkItemFunctions(Module &M, const Kernel &K) {
    for (const Query &Q : Queries)
        replaceCalls(M, Q.Name, [&](IRBuilder<> &B, CallInst &Call) {
            return answer(B, Q, Call.getArgOperand(0), K);
        });
    replaceCalls(M, WorkDim, [](IRBuilder<> &B, CallInst &) {
        return withRange(createOperation(B, Operation::Bank, B.getInt32Ty(), HD_BANK_WORK_DIM), 1,
                         Dimensions);
    });
    // A fence is no instruction. Unlike a call, it also holds back accesses through `restrict`.
    auto CreateFence = [](IRBuilder<> &B, CallInst &) {
        return B.CreateFence(AtomicOrdering::SequentiallyConsistent);
    };
    replaceCalls(M, Fence, CreateFence);
    replaceCalls(M, Barrier, [&](IRBuilder<> &B, CallInst &Call) {
        CreateFence(B, Call);
        createOperation(B, Operation::Barrier, B.getVoidTy());
        return CreateFence(B, Call);
    });
}
