// The built-in functions that are an instruction or a word of the bank: IDs, sizes and barriers.
#include "compiler/opencl/OpenCL.h"
#include "hw/config.h"
#include "llvm/IR/MDBuilder.h"

using namespace heddle;

namespace {

constexpr unsigned Dimensions = 3;

struct Query {
    StringRef Name;
    Operation Op;
    /// The operation's number for dimension 0.
    unsigned First;
    /// The answer for a dimension past the third.
    unsigned Beyond;
};

// As a sum, the global ID would be taken apart by the optimiser, though it is one instruction.
constexpr Query Queries[] = {
    {"_Z12get_local_idj", Operation::LocalId, 0, 0},
    {"_Z13get_global_idj", Operation::GlobalId, 0, 0},
    {"_Z12get_group_idj", Operation::Bank, HD_BANK_GROUP_ID, 0},
    {"_Z17get_global_offsetj", Operation::Bank, HD_BANK_GLOBAL_OFFSET, 0},
    {"_Z14get_local_sizej", Operation::Bank, HD_BANK_LOCAL_SIZE, 1},
    {"_Z15get_global_sizej", Operation::Bank, HD_BANK_GLOBAL_SIZE, 1},
    {"_Z14get_num_groupsj", Operation::Bank, HD_BANK_GROUP_COUNT, 1},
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
    auto Read = [&] { return createOperation(B, Q.Op, B.getInt32Ty(), Q.First + Dimension); };
    if (Q.Op == Operation::LocalId)
        return Most == 1 ? B.getInt32(0) : withRange(Read(), 0, Most - 1);
    if (Q.First == HD_BANK_LOCAL_SIZE)
        return Required ? B.getInt32(Required) : withRange(Read(), 1, Most);
    return Read();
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
