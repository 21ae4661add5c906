#include "compiler/target/HeddleSubtarget.h"

#define DEBUG_TYPE "heddle-subtarget"
#define GET_SUBTARGETINFO_TARGET_DESC
#define GET_SUBTARGETINFO_CTOR
#include "HeddleGen-subtarget.inc"

using namespace heddle;

HeddleSubtarget::HeddleSubtarget(const TargetMachine &TM, StringRef Features)
    : HeddleGenSubtargetInfo(TM.getTargetTriple(), ProcessorName, ProcessorName, Features),
      Lowering(TM, *this) {}
