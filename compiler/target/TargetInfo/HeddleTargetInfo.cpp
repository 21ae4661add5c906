// Heddle's entry in LLVM's registry of targets.
#include "compiler/target/TargetInfo/HeddleTargetInfo.h"

using namespace llvm;

Target &heddle::theTarget() {
    static Target Heddle;
    return Heddle;
}

void heddle::registerTargetInfo() {
    // Stock LLVM has no name for our architecture.
    TargetRegistry::RegisterTarget(theTarget(), "heddle", "Heddle GPU", "Heddle",
                                   [](Triple::ArchType A) { return A == Triple::UnknownArch; });
}
