// Heddle's entry in LLVM's registry of targets.
#ifndef HEDDLE_TARGET_TARGETINFO_HEDDLETARGETINFO_H
#define HEDDLE_TARGET_TARGETINFO_HEDDLETARGETINFO_H

#include "llvm/MC/TargetRegistry.h"

namespace heddle {

constexpr const char *TripleName = "heddle-unknown-unknown";
constexpr const char *ProcessorName = "generic";

llvm::Target &theTarget();
void registerTargetInfo();

} // namespace heddle

#endif
