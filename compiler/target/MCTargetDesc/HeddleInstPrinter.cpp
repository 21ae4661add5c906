// Prints an instruction as assembly.
#include "compiler/target/MCTargetDesc/HeddleMCTargetDesc.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"

using namespace llvm;
using namespace heddle;

namespace {

struct HeddleInstPrinter : MCInstPrinter {
    using MCInstPrinter::MCInstPrinter;

    std::pair<const char *, uint64_t> getMnemonic(const MCInst *MI) override;
    void printInstruction(const MCInst *MI, uint64_t Address, raw_ostream &O);
    static const char *getRegisterName(MCRegister Reg);

    void printInst(const MCInst *MI, uint64_t Address, StringRef, const MCSubtargetInfo &,
                   raw_ostream &O) override {
        printInstruction(MI, Address, O);
    }
    void printOperand(const MCInst *MI, unsigned Index, raw_ostream &O) {
        const MCOperand &Operand = MI->getOperand(Index);
        if (Operand.isReg())
            O << getRegisterName(Operand.getReg());
        else if (Operand.isImm())
            O << Operand.getImm();
        else
            Operand.getExpr()->print(O, &MAI);
    }
    void printOperand(const MCInst *MI, uint64_t, unsigned Index, raw_ostream &O) {
        printOperand(MI, Index, O);
    }
    void printOperandB(const MCInst *MI, unsigned Index, raw_ostream &O) {
        const MCOperand &B = MI->getOperand(Index);
        if (B.isImm() && isBankOperand(B.getImm()))
            O << 'c' << bankWord(B.getImm());
        else
            printOperand(MI, Index, O);
    }
};

} // namespace

#include "HeddleGen-asm-writer.inc"

void heddle::registerInstPrinter(Target &T) {
    TargetRegistry::RegisterMCInstPrinter(T,
                                          [](const Triple &, unsigned, const MCAsmInfo &MAI,
                                             const MCInstrInfo &MII,
                                             const MCRegisterInfo &MRI) -> MCInstPrinter * {
                                              return new HeddleInstPrinter(MAI, MII, MRI);
                                          });
}
