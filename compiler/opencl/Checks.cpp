// Errors that only show once the whole program is known.
#include "compiler/opencl/OpenCL.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace heddle;

void heddle::failAt(const Instruction &I, const Twine &Message) {
    if (const DILocation *At = I.getDebugLoc())
        failAt(At->getFilename() + ":" + Twine(At->getLine()) + ":" + Twine(At->getColumn()),
               Message);
    fail("in '" + demangle(I.getFunction()->getName()) + "': " + Message);
}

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

static void checkCall(CallInst &Call) {
    if (Call.isInlineAsm())
        failAt(Call, "inline assembly is not supported; write the whole kernel in a .s file");
    std::string Name = demangle(Call.getCalledOperand()->getName());
    Function *Callee = Call.getCalledFunction();
    if (!Callee)
        failAt(Call, "the call does not match the definition of '" + Name + "'");
    if (Callee->isTargetIntrinsic())
        failAt(Call, "'" + Name + "' belongs to another kind of GPU");
    if (Callee->isDeclaration() && !Callee->isIntrinsic() && Name != "printf" &&
        !isWorkItemFunction(Callee->getName()))
        failAt(Call, "undefined function '" + Name + "'; define it, or link a program that does");
}

void heddle::checkKernel(Function &Body) {
    for (Function *F : calleesFirst(Body))
        for (Instruction &I : instructions(F)) {
            if (auto *Call = dyn_cast<CallInst>(&I))
                checkCall(*Call);
            if (auto *Object = dyn_cast<AllocaInst>(&I); Object && !Object->isStaticAlloca())
                failAt(I, "private memory must have a size that is known when compiling");
        }
    for (GlobalVariable &Variable : Body.getParent()->globals())
        if (Variable.isDeclaration())
            fail("undefined variable '" + Variable.getName() +
                 "'; define it, or link a program that does");
}
