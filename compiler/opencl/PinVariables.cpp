// The debugger should find every variable of an unoptimised kernel at every line, but the code
// generator still forwards stores and reuses registers. So each variable gets a place in private
// memory, and accesses become volatile, which keeps them all, in the order of the source.
#include "compiler/opencl/OpenCL.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace heddle;

/// The checks have moved most variables to registers. Each assignment now stores a copy.
static void giveHomes(Function &F) {
    SmallVector<DbgVariableRecord *> Assignments;
    for (Instruction &I : instructions(F))
        for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
            if (Record.isDbgValue())
                Assignments.push_back(&Record);
    auto IsPlain = [](DbgVariableRecord *Record) {
        return !Record->hasArgList() && !Record->getExpression()->getNumElements();
    };
    SmallPtrSet<DILocalVariable *, 8> Complex;
    for (DbgVariableRecord *Record : Assignments)
        if (!IsPlain(Record))
            Complex.insert(Record->getVariable());

    DenseMap<DebugVariable, AllocaInst *> Homes;
    for (DbgVariableRecord *Record : Assignments) {
        if (Complex.contains(Record->getVariable()))
            continue;
        if (!Record->isKillLocation()) {
            Value *Assigned = Record->getValue();
            AllocaInst *&Home = Homes[DebugVariable(Record)];
            if (!Home) {
                Home = IRBuilder<>(&F.front(), F.front().begin()).CreateAlloca(Assigned->getType());
                F.front().insertDbgRecordAfter(DbgVariableRecord::createDVRDeclare(
                                                   Home, Record->getVariable(),
                                                   Record->getExpression(), Record->getDebugLoc()),
                                               Home);
            }
            IRBuilder<> B(Record->getMarker()->MarkedInstr);
            B.SetCurrentDebugLocation({});
            B.CreateStore(Assigned, Home);
        }
        Record->eraseFromParent();
    }
}

void heddle::pinVariables(Module &M) {
    for (Function &F : M) {
        if (!F.getSubprogram() || F.isDeclaration())
            continue;
        giveHomes(F);
        for (Instruction &I : instructions(F))
            if (auto *Load = dyn_cast<LoadInst>(&I))
                Load->setVolatile(true);
            else if (auto *Store = dyn_cast<StoreInst>(&I))
                Store->setVolatile(true);
    }
}
