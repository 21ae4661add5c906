// Who calls whom. A cycle is an error, since frames have fixed places.
#include "compiler/opencl/OpenCL.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"

using namespace heddle;

std::vector<CallInst *> heddle::callsTo(Function *F) {
    std::vector<CallInst *> Calls;
    if (F)
        for (User *U : F->users())
            if (auto *Call = dyn_cast<CallInst>(U); Call && Call->getCalledFunction() == F)
                Calls.push_back(Call);
    return Calls;
}

static void visit(Function &F, SetVector<Function *> &Path, SetVector<Function *> &Done) {
    Path.insert(&F);
    for (Instruction &I : instructions(F)) {
        auto *Call = dyn_cast<CallInst>(&I);
        Function *Callee = Call ? Call->getCalledFunction() : nullptr;
        if (!Callee || Callee->isDeclaration() || Done.contains(Callee))
            continue;
        if (Path.contains(Callee)) {
            std::string Cycle;
            for (Function *Step : make_range(find(Path, Callee), Path.end()))
                Cycle += demangle(Step->getName()) + " -> ";
            failAt(I, "OpenCL C does not allow recursion (" + Cycle + demangle(Callee->getName()) +
                          "); use a loop");
        }
        visit(*Callee, Path, Done);
    }
    Path.pop_back();
    Done.insert(&F);
}

std::vector<Function *> heddle::calleesFirst(Function &Root) {
    SetVector<Function *> Path, Done;
    visit(Root, Path, Done);
    return {Done.begin(), Done.end()};
}
