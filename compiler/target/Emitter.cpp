// Hands finished functions to the machine-code layer, and notes what their callers need to know.
#include "compiler/target/Target.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCStreamer.h"
#include <cmath>

using namespace heddle;

namespace {

/// How often a loop is guessed to run.
constexpr double LoopWeight = 8;

class HeddleAsmPrinter : public AsmPrinter {
  public:
    HeddleAsmPrinter(TargetMachine &TM, std::unique_ptr<MCStreamer> Streamer)
        : AsmPrinter(TM, std::move(Streamer)), State(static_cast<HeddleTargetMachine &>(TM).State) {
    }

    void getAnalysisUsage(AnalysisUsage &AU) const override {
        AU.addRequired<MachineLoopInfoWrapperPass>();
        AsmPrinter::getAnalysisUsage(AU);
    }

    void emitFunctionBodyStart() override {
        const Function &F = MF->getFunction();
        FunctionState &Own = State.Functions[&F];
        Own.PreservedRegisters.fill(~0u);
        State.K.PrivateBytes = std::max(State.K.PrivateBytes, Own.FrameEnd);

        Location = nullptr;
        if (const DISubprogram *Source = F.getSubprogram()) {
            emitLine(
                *OutStreamer, State.K,
                {0, Source->getName().str(), Source->getFilename().str(), Source->getLine(), 0});
        } else {
            std::string Name = demangle(F.getName());
            emitLine(*OutStreamer, State.K, {0, Name.substr(0, Name.find('(')), "", 0, 0});
        }
    }

    void emitInstruction(const MachineInstr *MI) override {
        noteLine(MI->getDebugLoc());
        noteChangedRegisters(*MI);
        noteWork(*MI);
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
        for (const hd_binary_literal &Literal : State.K.Literals) {
            const MCExpr *Value = MCConstantExpr::create(int32_t(Literal.value), OutContext);
            if (Literal.is_address)
                Value = MCBinaryExpr::createAdd(lowerConstant(M.getNamedGlobal(DataName)), Value,
                                                OutContext);
            emitLiteral(*OutStreamer, Literal.word, Value);
        }
    }

  private:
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
        emitLine(*OutStreamer, State.K,
                 {0, Next->getScope()->getSubprogram()->getName().str(), Next->getFilename().str(),
                  Next->getLine(), Next->getColumn()});
    }

    void noteChangedRegisters(const MachineInstr &MI) {
        auto &Preserved = State.Functions[&MF->getFunction()].PreservedRegisters;
        for (const MachineOperand &Operand : MI.operands()) {
            if (Operand.isRegMask()) {
                for (auto [Index, Word] : enumerate(Preserved))
                    Word &= Operand.getRegMask()[Index];
            } else if (Operand.isReg() && Operand.isDef()) {
                Preserved[Operand.getReg() / 32] &= ~(1u << Operand.getReg() % 32);
            }
        }
    }

    void noteWork(const MachineInstr &MI) {
        const MachineLoopInfo &Loops = getAnalysis<MachineLoopInfoWrapperPass>().getLI();
        double Runs = std::pow(LoopWeight, Loops.getLoopDepth(MI.getParent()));
        State.Work += Runs;
        const TargetInstrInfo *TII = &instructionsOf(*MF);
        if (MI.getFoldedSpillSize(TII) || MI.getFoldedRestoreSize(TII))
            State.SpillWork += Runs;
    }

    KernelState &State;
    const DILocation *Location = nullptr;
};

} // namespace

void heddle::registerAsmPrinter() {
    RegisterAsmPrinter<HeddleAsmPrinter> Registration(theTarget());
}
