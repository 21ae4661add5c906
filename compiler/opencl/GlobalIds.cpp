// Kernels ported from CUDA spell a global ID as group * size + local ID. As a global ID it is
// shorter, and leaves the driver free to choose the groups.
#include "compiler/opencl/Tuning.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace heddle;

static bool isRead(const Value *V, Operation Op, unsigned Number) {
    const auto *Call = dyn_cast<CallInst>(V);
    return Call && Call->getCalledFunction() &&
           operationOf(*Call->getCalledFunction()) == std::pair(Op, Number);
}

static bool isGroupBase(Value *V, unsigned Dimension) {
    using namespace PatternMatch;
    Value *A = nullptr, *B = nullptr;
    auto Are = [&](Value *Id, Value *Size) {
        return isRead(Id, Operation::Bank, HD_BANK_GROUP_ID + Dimension) &&
               isRead(Size, Operation::Bank, HD_BANK_LOCAL_SIZE + Dimension);
    };
    return match(V, m_Mul(m_Value(A), m_Value(B))) && (Are(A, B) || Are(B, A));
}

void heddle::recogniseGlobalIds(Module &M) {
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
        SmallVector<Value *> Sums;
        for (Function &F : M)
            if (operationOf(F) == std::pair(Operation::LocalId, Dimension))
                for (CallInst *Id : callsTo(&F))
                    for (User *U : Id->users())
                        if (auto *Sum = dyn_cast<AddOperator>(U);
                            Sum &&
                            isGroupBase(Sum->getOperand(Sum->getOperand(0) == Id), Dimension))
                            Sums.push_back(Sum);
        for (Value *Sum : Sums) {
            IRBuilder<> B(cast<Instruction>(Sum));
            Value *Id = createOperation(B, Operation::GlobalId, Sum->getType(), Dimension);
            Value *Offset = createOperation(B, Operation::Bank, Sum->getType(),
                                            HD_BANK_GLOBAL_OFFSET + Dimension);
            Sum->replaceAllUsesWith(B.CreateSub(Id, Offset));
            RecursivelyDeleteTriviallyDeadInstructions(Sum);
        }
    }
}
