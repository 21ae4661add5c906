// Instructions to and from bits and text, all driven by the TableGen records.
#include "compiler/mc/Encoding.h"
#include "llvm/MC/MCAsmInfoELF.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDecoderOps.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/Debug.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/LEB128.h"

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
    HeddleAsmInfo() {
        MinInstAlignment = WordBytes;
        UseIntegratedAssembler = true;
    }
};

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

#define DEBUG_TYPE "heddle-mc"
#include "HeddleGen-asm-writer.inc"
#include "HeddleGen-disassembler.inc"
#include "HeddleGen-emitter.inc"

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

Target &heddle::theTarget() {
    static Target Heddle;
    return Heddle;
}

std::string heddle::featureString(const Machine &M) {
    return std::string(M.HasFPU ? "+fpu" : "-fpu") +
           (M.Registers > NarrowRegisters ? ",+wide" : ",-wide");
}

void heddle::registerMachineCode() {
    Target &T = theTarget();
    // Stock LLVM has no name for our architecture.
    TargetRegistry::RegisterTarget(T, "heddle", "Heddle GPU", "Heddle",
                                   [](Triple::ArchType A) { return A == Triple::UnknownArch; });
    TargetRegistry::RegisterMCAsmInfo(
        T, [](const MCRegisterInfo &, const Triple &, const MCTargetOptions &) -> MCAsmInfo * {
            return new HeddleAsmInfo;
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
    TargetRegistry::RegisterMCInstPrinter(T,
                                          [](const Triple &, unsigned, const MCAsmInfo &MAI,
                                             const MCInstrInfo &MII,
                                             const MCRegisterInfo &MRI) -> MCInstPrinter * {
                                              return new HeddleInstPrinter(MAI, MII, MRI);
                                          });
    TargetRegistry::RegisterMCCodeEmitter(T,
                                          [](const MCInstrInfo &, MCContext &) -> MCCodeEmitter * {
                                              return new HeddleMCCodeEmitter;
                                          });
    TargetRegistry::RegisterMCDisassembler(
        T, [](const Target &, const MCSubtargetInfo &STI, MCContext &Ctx) -> MCDisassembler * {
            return new HeddleDisassembler(STI, Ctx);
        });
    registerAsmBackend();
}
