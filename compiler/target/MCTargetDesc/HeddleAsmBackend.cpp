// Writes the relocatable object of one kernel: fixups, and the tables for the linker.
#include "compiler/target/MCTargetDesc/HeddleMCTargetDesc.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAssembler.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCELFObjectWriter.h"
#include "llvm/MC/MCFixupKindInfo.h"
#include "llvm/MC/MCSectionELF.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace heddle;

std::optional<uint32_t> heddle::encodeFixup(unsigned Kind, int64_t Value) {
    if (isRelative(Kind)) {
        if (Value % WordBytes)
            return std::nullopt;
        Value /= WordBytes;
    }
    uint32_t Bits = Value;
    if (Kind == FixupWord)
        return Bits;
    if (Kind == FixupImm14 && isImm14(Value))
        return Bits << HD_FIELD_IMM14_LOW;
    if ((Kind == FixupImm20 || Kind == FixupJump) && isInt<HD_FIELD_IMM20_BITS>(Value))
        return Bits << HD_FIELD_IMM20_LOW;
    if (Kind == FixupBranch && isInt<BranchBits>(Value)) {
        uint32_t Half = maskTrailingOnes<uint32_t>(HD_FIELD_RD_BITS);
        return (Bits & Half) << HD_FIELD_RD_LOW | (Bits >> HD_FIELD_RD_BITS & Half)
                                                      << HD_FIELD_RC_LOW;
    }
    return std::nullopt;
}

namespace {

struct HeddleObjectWriter : MCELFObjectTargetWriter {
    HeddleObjectWriter()
        : MCELFObjectTargetWriter(/*Is64Bit=*/false, ELF::ELFOSABI_NONE, HD_ELF_MACHINE,
                                  /*HasRelocationAddend=*/true) {}

    unsigned getRelocType(MCContext &Ctx, const MCValue &, const MCFixup &F,
                          bool IsPCRel) const override {
        if (IsPCRel != isRelative(F.getKind()))
            Ctx.reportError(F.getLoc(), "a difference needs two labels of the same section");
        return F.getKind();
    }
};

struct HeddleAsmBackend : MCAsmBackend {
    HeddleAsmBackend() : MCAsmBackend(endianness::little) {}

    std::unique_ptr<MCObjectTargetWriter> createObjectTargetWriter() const override {
        return std::make_unique<HeddleObjectWriter>();
    }
    unsigned getNumFixupKinds() const override {
        return FixupJump - FixupImm14 + 1;
    }
    const MCFixupKindInfo &getFixupKindInfo(MCFixupKind Kind) const override {
        static const MCFixupKindInfo Absolute = {"absolute", 0, 32, 0};
        static const MCFixupKindInfo Relative = {"relative", 0, 32, MCFixupKindInfo::FKF_IsPCRel};
        if (Kind < FirstTargetFixupKind)
            return MCAsmBackend::getFixupKindInfo(Kind);
        return isRelative(Kind) ? Relative : Absolute;
    }
    void applyFixup(const MCAssembler &Asm, const MCFixup &F, const MCValue &,
                    MutableArrayRef<char> Data, uint64_t Value, bool IsResolved,
                    const MCSubtargetInfo *) const override {
        if (is_contained({FK_Data_1, FK_Data_2, FK_Data_8}, F.getKind()))
            return applyDifference(Asm.getContext(), F, Data, Value, IsResolved);
        std::optional<uint32_t> Bits = encodeFixup(F.getKind(), IsResolved ? Value : 0);
        if (!Bits)
            return Asm.getContext().reportError(
                F.getLoc(), "the label is misaligned, or out of range for this field");
        char *Word = &Data[F.getOffset()];
        support::endian::write32le(Word, support::endian::read32le(Word) | *Bits);
    }
    /// Data that is not a word, such as `.byte end - start`. The linker fills in only words.
    void applyDifference(MCContext &Ctx, const MCFixup &F, MutableArrayRef<char> Data,
                         uint64_t Value, bool IsResolved) const {
        unsigned Bits = getFixupKindInfo(F.getKind()).TargetSize;
        if (!IsResolved)
            return Ctx.reportError(F.getLoc(), "an address needs a .word");
        if (!isUIntN(Bits, Value) && !isIntN(Bits, Value))
            return Ctx.reportError(F.getLoc(), "the value does not fit " + Twine(Bits) + " bits");
        for (unsigned Byte = 0; Byte < Bits / 8; ++Byte)
            Data[F.getOffset() + Byte] = char(Value >> 8 * Byte);
    }
    // There is no instruction that does nothing, so padding is illegal to execute.
    bool writeNopData(raw_ostream &Out, uint64_t Bytes, const MCSubtargetInfo *) const override {
        Out.write_zeros(Bytes);
        return true;
    }
};

void emitTableWord(MCStreamer &Out, const char *Section, const MCExpr *Value) {
    Out.pushSection();
    Out.switchSection(Out.getContext().getELFSection(Section, ELF::SHT_PROGBITS, 0));
    Out.emitValue(Value, WordBytes);
    Out.popSection();
}

} // namespace

void heddle::emitLiteral(MCStreamer &Out, unsigned Word, const MCExpr *Value) {
    emitTableWord(Out, LiteralSection, MCConstantExpr::create(Word, Out.getContext()));
    emitTableWord(Out, LiteralSection, Value);
}

void heddle::emitLine(MCStreamer &Out, Kernel &K, SourceLine Row) {
    MCSymbol *Here = Out.getContext().createTempSymbol();
    Out.emitLabel(Here);
    emitTableWord(Out, LineSection, MCSymbolRefExpr::create(Here, Out.getContext()));
    K.Lines.push_back(std::move(Row));
}

void heddle::registerAsmBackend(Target &T) {
    TargetRegistry::RegisterMCAsmBackend(
        T,
        [](const Target &, const MCSubtargetInfo &, const MCRegisterInfo &,
           const MCTargetOptions &) -> MCAsmBackend * { return new HeddleAsmBackend; });
}
