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
