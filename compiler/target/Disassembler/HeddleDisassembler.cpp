// Decodes a word as an instruction.
#include "compiler/target/MCTargetDesc/HeddleMCTargetDesc.h"
#include "llvm/MC/MCDecoderOps.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/Debug.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;
using namespace heddle;

namespace {

using DecodeStatus = MCDisassembler::DecodeStatus;

DecodeStatus DecodeGPRRegisterClass(MCInst &MI, unsigned Field, uint64_t, const MCDisassembler *) {
    MI.addOperand(MCOperand::createReg(Heddle::R0 + Field));
    return MCDisassembler::Success;
}

template <unsigned Bits>
DecodeStatus decodeSigned(MCInst &MI, unsigned Field, uint64_t, const MCDisassembler *) {
    MI.addOperand(MCOperand::createImm(SignExtend64<Bits>(Field)));
    return MCDisassembler::Success;
}

DecodeStatus decodeOperandB(MCInst &MI, unsigned Field, uint64_t At, const MCDisassembler *D) {
    if (Field < HD_OPERAND_IMMEDIATE)
        return DecodeGPRRegisterClass(MI, Field, At, D);
    if (Field < HD_OPERAND_CONSTANT)
        return decodeSigned<6>(MI, Field, At, D);
    MI.addOperand(MCOperand::createImm(Field));
    return MCDisassembler::Success;
}

} // namespace

#define DEBUG_TYPE "heddle-disassembler"
#include "HeddleGen-disassembler.inc"

namespace {

struct HeddleDisassembler : MCDisassembler {
    using MCDisassembler::MCDisassembler;

    DecodeStatus getInstruction(MCInst &MI, uint64_t &Size, ArrayRef<uint8_t> Bytes,
                                uint64_t Address, raw_ostream &) const override {
        Size = std::min<size_t>(WordBytes, Bytes.size());
        if (Size < WordBytes)
            return Fail;
        return decodeInstruction(DecoderTable32, MI, support::endian::read32le(Bytes.data()),
                                 Address, this, STI);
    }
};

} // namespace

void heddle::registerDisassembler() {
    Target &T = theTarget();
    TargetRegistry::RegisterMCDisassembler(
        T, [](const Target &, const MCSubtargetInfo &STI, MCContext &Ctx) -> MCDisassembler * {
            return new HeddleDisassembler(STI, Ctx);
        });
}
