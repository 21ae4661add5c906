// Encodes an instruction as its word, with a fixup for each operand that is a label.
#include "compiler/target/MCTargetDesc/HeddleMCTargetDesc.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCInst.h"
#include "llvm/Support/EndianStream.h"

using namespace llvm;
using namespace heddle;

namespace {

struct HeddleMCCodeEmitter : MCCodeEmitter {
    using Fixups = SmallVectorImpl<MCFixup>;

    uint64_t getBinaryCodeForInstr(const MCInst &MI, Fixups &Fixups,
                                   const MCSubtargetInfo &STI) const;

    void encodeInstruction(const MCInst &MI, SmallVectorImpl<char> &Out, Fixups &Pending,
                           const MCSubtargetInfo &STI) const override {
        support::endian::write<uint32_t>(Out, getBinaryCodeForInstr(MI, Pending, STI),
                                         endianness::little);
    }
    unsigned getMachineOpValue(const MCInst &, const MCOperand &Register, Fixups &,
                               const MCSubtargetInfo &) const {
        return Register.getReg() - Heddle::R0;
    }
    unsigned encodeOperandB(const MCInst &MI, unsigned Index, Fixups &Pending,
                            const MCSubtargetInfo &STI) const {
        const MCOperand &B = MI.getOperand(Index);
        if (B.isReg())
            return HD_OPERAND_REGISTER | getMachineOpValue(MI, B, Pending, STI);
        if (isBankOperand(B.getImm()))
            return B.getImm();
        return HD_OPERAND_IMMEDIATE | (B.getImm() & (HD_OPERAND_IMMEDIATE - 1));
    }
    template <Fixup Kind>
    unsigned encodeSigned(const MCInst &MI, unsigned Index, Fixups &Pending,
                          const MCSubtargetInfo &) const {
        const MCOperand &Operand = MI.getOperand(Index);
        if (Operand.isImm())
            return Operand.getImm();
        Pending.push_back(MCFixup::create(0, Operand.getExpr(), MCFixupKind(Kind), MI.getLoc()));
        return 0;
    }
};

} // namespace

#include "HeddleGen-emitter.inc"

void heddle::registerCodeEmitter(Target &T) {
    TargetRegistry::RegisterMCCodeEmitter(T,
                                          [](const MCInstrInfo &, MCContext &) -> MCCodeEmitter * {
                                              return new HeddleMCCodeEmitter;
                                          });
}
