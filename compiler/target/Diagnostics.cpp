// Errors at a line of the source.
#include "compiler/target/CodeGen.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

std::string heddle::placeOf(const Function &F, const DebugLoc &At) {
    if (At && At.getLine())
        return (At->getFilename() + ":" + Twine(At.getLine()) + ":" + Twine(At.getCol())).str();
    if (const DISubprogram *Source = F.getSubprogram())
        return (Source->getFilename() + ":" + Twine(Source->getLine())).str();
    return "in '" + demangle(F.getName()) + "'";
}

void heddle::failAt(const Function &F, const Twine &Message) {
    failAt(placeOf(F), Message);
}

void heddle::failAt(const Instruction &I, const Twine &Message) {
    const Instruction *Near = &I;
    while (!Near->getDebugLoc() && Near->getNextNode())
        Near = Near->getNextNode();
    failAt(placeOf(*I.getFunction(), Near->getDebugLoc()), Message);
}
