// Assembles each kernel of a file alone, together with the text before the first kernel.
#include "compiler/mc/Tools.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace heddle;

MachineCode::MachineCode(const Machine &M, const SourceMgr *Sources)
    : Registers(theTarget().createMCRegInfo(TripleName)),
      Syntax(theTarget().createMCAsmInfo(*Registers, TripleName, Options)),
      Instructions(theTarget().createMCInstrInfo()),
      Subtarget(theTarget().createMCSubtargetInfo(TripleName, ProcessorName, featureString(M))),
      Context(Triple(TripleName), Syntax.get(), Registers.get(), Subtarget.get(), Sources,
              &Options),
      Disassembler(theTarget().createMCDisassembler(*Subtarget, Context)) {}

std::optional<MCInst> MachineCode::decode(StringRef Code, uint32_t PC) const {
    MCInst MI;
    uint64_t Size = 0;
    if (!Disassembler->getInstruction(MI, Size, arrayRefFromStringRef(Code.substr(PC)), PC,
                                      nulls()))
        return std::nullopt;
    return MI;
}

static Kernel assembleKernel(StringRef Text, StringRef FileName, const Machine &M) {
    SourceMgr Sources;
    Sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(Text, FileName), SMLoc());
    MachineCode MC(M, &Sources);
    const Target &T = theTarget();
    std::unique_ptr<MCObjectFileInfo> Sections(T.createMCObjectFileInfo(MC.Context, false));
    MC.Context.setObjectFileInfo(Sections.get());

    SmallString<0> Object;
    raw_svector_ostream Out(Object);
    std::unique_ptr<MCAsmBackend> Backend(
        T.createMCAsmBackend(*MC.Subtarget, *MC.Registers, MC.Options));
    std::unique_ptr<MCObjectWriter> Writer = Backend->createObjectWriter(Out);
    std::unique_ptr<MCStreamer> Streamer(T.createMCObjectStreamer(
        Triple(TripleName), MC.Context, std::move(Backend), std::move(Writer),
        std::unique_ptr<MCCodeEmitter>(T.createMCCodeEmitter(*MC.Instructions, MC.Context)),
        *MC.Subtarget));
    std::unique_ptr<MCAsmParser> Parser(
        createMCAsmParser(Sources, MC.Context, *Streamer, *MC.Syntax));

    Kernel K;
    if (parseAssembly(*Parser, MC, K))
        fail("the assembly has errors");
    linkKernel(Object, K);
    return K;
}

static bool startsKernel(StringRef Line) {
    return getToken(Line).first.equals_insensitive(".kernel");
}

std::vector<Kernel> heddle::assemble(StringRef Text, StringRef FileName, const Machine &M) {
    std::string Shared;
    std::vector<std::string> Units;
    size_t Skipped = 0;
    for (StringRef Line : split(Text, '\n')) {
        // Empty lines stand in for the kernels before, to keep the line numbers.
        if (startsKernel(Line))
            Units.push_back(Shared + std::string(Skipped, '\n'));
        (Units.empty() ? Shared : Units.back()) += Line.rtrim('\r').str() + '\n';
        Skipped += !Units.empty();
    }
    if (Units.empty())
        failAt(FileName, "there is no kernel; start one with '.kernel NAME' and the label 'NAME:'");
    std::vector<Kernel> Kernels;
    for (const std::string &Unit : Units) {
        Kernel K = assembleKernel(Unit, FileName, M);
        if (any_of(Kernels, [&](const Kernel &Other) { return Other.Name == K.Name; }))
            failAt(FileName, "there are two kernels named '" + K.Name + "'");
        Kernels.push_back(std::move(K));
    }
    return Kernels;
}
