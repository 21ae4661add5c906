// Registers the descriptions of registers, instructions and syntax that TableGen generates.
#include "compiler/target/MCTargetDesc/HeddleMCTargetDesc.h"
#include "llvm/MC/MCAsmInfoELF.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"

using namespace llvm;
using namespace heddle;

#define GET_REGINFO_MC_DESC
#include "HeddleGen-register-info.inc"
#define GET_INSTRINFO_MC_DESC
#include "HeddleGen-instr-info.inc"
#define GET_SUBTARGETINFO_MC_DESC
#include "HeddleGen-subtarget.inc"

namespace {

struct HeddleAsmInfo : MCAsmInfoELF {
    explicit HeddleAsmInfo(const MCTargetOptions &Options) {
        SupportsDebugInformation = Options.DwarfVersion != 0;
        MinInstAlignment = WordBytes;
        UseIntegratedAssembler = true;
    }
};

} // namespace

std::string heddle::featureString(const Machine &M) {
    std::string Text = M.Registers > NarrowRegisters ? "+wide" : "-wide";
    for (const OptionalUnit &Unit : OptionalUnits)
        Text += (M.has(Unit.Feature) ? ",+" : ",-") + Unit.Name.str();
    return Text;
}

void heddle::registerTargetMC() {
    Target &T = theTarget();
    TargetRegistry::RegisterMCAsmInfo(
        T,
        [](const MCRegisterInfo &, const Triple &, const MCTargetOptions &Options) -> MCAsmInfo * {
            return new HeddleAsmInfo(Options);
        });
    TargetRegistry::RegisterMCInstrInfo(T, [] {
        auto *Info = new MCInstrInfo;
        InitHeddleMCInstrInfo(Info);
        return Info;
    });
    TargetRegistry::RegisterMCRegInfo(T, [](const Triple &) {
        auto *Info = new MCRegisterInfo;
        InitHeddleMCRegisterInfo(Info, Heddle::NoRegister);
        return Info;
    });
    TargetRegistry::RegisterMCSubtargetInfo(T, [](const Triple &TT, StringRef CPU, StringRef FS) {
        return createHeddleMCSubtargetInfoImpl(TT, CPU, CPU, FS);
    });
    registerInstPrinter(T);
    registerCodeEmitter(T);
    registerAsmBackend(T);
}
