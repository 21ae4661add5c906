// Hands finished functions to the machine-code layer, with their lines and the kernel's literals.
#include "compiler/target/HeddleKernelInfo.h"
#include "compiler/target/HeddleRegisterInfo.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCStreamer.h"

using namespace heddle;

namespace {

class HeddleAsmPrinter : public AsmPrinter {
  public:
    HeddleAsmPrinter(TargetMachine &TM, std::unique_ptr<MCStreamer> Streamer)
        : AsmPrinter(TM, std::move(Streamer)) {}

    void getAnalysisUsage(AnalysisUsage &AU) const override {
        AU.addRequired<HeddleKernelInfo>();
        AsmPrinter::getAnalysisUsage(AU);
    }

    void emitFunctionBodyStart() override {
        const Function &F = MF->getFunction();
        Location = nullptr;
        if (const DISubprogram *Source = F.getSubprogram()) {
            emitLine(
                *OutStreamer, kernel(),
                {0, Source->getName().str(), Source->getFilename().str(), Source->getLine(), 0});
        } else {
            std::string Name = demangle(F.getName());
            emitLine(*OutStreamer, kernel(), {0, Name.substr(0, Name.find('(')), "", 0, 0});
        }
    }

    void emitInstruction(const MachineInstr *MI) override {
        noteLine(MI->getDebugLoc());
        MCInst Out;
        Out.setOpcode(MI->getOpcode());
        if (MI->getOpcode() == Heddle::CALL_FUNCTION) {
            Out.setOpcode(Heddle::CALL);
            Out.addOperand(MCOperand::createReg(LinkRegister));
        }
        for (const MachineOperand &Operand : MI->explicit_operands())
            if (!Operand.isRegMask())
                Out.addOperand(lower(Operand));
        EmitToStreamer(*OutStreamer, Out);
    }

    void emitEndOfAsmFile(Module &M) override {
        // Code has the addresses of local variables as numbers. Only DWARF names them.
        for (const GlobalVariable &Variable : M.globals())
            if (auto Range = Variable.getAbsoluteSymbolRange();
                Range && MAI->doesSupportDebugInformation())
                OutStreamer->emitAssignment(
                    getSymbol(&Variable),
                    MCConstantExpr::create(Range->getLower().getSExtValue(), OutContext));
        for (const hd_binary_literal &Literal : kernel().Literals) {
            const MCExpr *Value = MCConstantExpr::create(int32_t(Literal.value), OutContext);
            if (Literal.is_address)
                Value = MCBinaryExpr::createAdd(lowerConstant(M.getNamedGlobal(DataName)), Value,
                                                OutContext);
            emitLiteral(*OutStreamer, Literal.word, Value);
        }
    }

  private:
    Kernel &kernel() const {
        return getAnalysis<HeddleKernelInfo>().K;
    }

    MCOperand lower(const MachineOperand &Operand) const {
        if (Operand.isReg())
            return MCOperand::createReg(Operand.getReg());
        if (Operand.isImm())
            return MCOperand::createImm(Operand.getImm());
        MCSymbol *To =
            Operand.isMBB() ? Operand.getMBB()->getSymbol() : getSymbol(Operand.getGlobal());
        return MCOperand::createExpr(MCSymbolRefExpr::create(To, OutContext));
    }

    void noteLine(const DILocation *Next) {
        if (!Next || !Next->getLine() || Next == Location)
            return;
        Location = Next;
        emitLine(*OutStreamer, kernel(),
                 {0, Next->getScope()->getSubprogram()->getName().str(), Next->getFilename().str(),
                  Next->getLine(), Next->getColumn()});
    }

    const DILocation *Location = nullptr;
};

} // namespace

void heddle::registerAsmPrinter() {
    RegisterAsmPrinter<HeddleAsmPrinter> Registration(theTarget());
}
