// Prints a linked kernel as assembly.
#include "compiler/mc/Tools.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormattedStream.h"
#include <map>

using namespace llvm;
using namespace heddle;

static constexpr const char *DataLabel = ".Ldata";
static constexpr unsigned CommentColumn = 44;

static std::string quoted(StringRef Text) {
    std::string Result;
    raw_string_ostream(Result).write_escaped(Text);
    return '"' + Result + '"';
}

static void printWord(raw_ostream &Out, uint32_t Value, bool IsAddress) {
    if (IsAddress)
        Out << DataLabel << " + " << int32_t(Value);
    else
        Out << format_hex(Value, 10);
}

static void printArgument(const KernelArgument &Argument, formatted_raw_ostream &Out) {
    const hd_binary_argument &Fields = Argument.Fields;
    Out << ".argument " << quoted(Argument.Name) << ", " << ArgumentKinds[Fields.kind] << ", "
        << Fields.size << ", " << Fields.alignment << ", " << quoted(Argument.TypeName);
    if (Fields.access)
        Out << ", " << AccessNames[Fields.access];
    for (auto [Bit, Name] : enumerate(QualifierNames))
        if (Fields.qualifiers >> Bit & 1)
            Out << ", " << Name;
    Out.PadToColumn(CommentColumn);
    if (Fields.place == HD_PLACE_BANK)
        Out << "# c" << Fields.offset / WordBytes << '\n';
    else
        Out << "# [c" << HD_BANK_ARGUMENT_BLOCK << " + " << Fields.offset << "]\n";
}

static void printUniform(size_t Index, const hd_binary_uniform &Uniform, raw_ostream &Out) {
    Out << ".uniform u" << Index << ", " << UniformOperations[Uniform.operation] << ", "
        << Uniform.bits;
    for (auto [Kind, Operand] :
         zip(StringRef(hd_uniform_operands(Uniform.operation)), Uniform.operands))
        Out << ", " << (Kind == 'n' ? "" : std::string(1, Kind)) << Operand;
    Out << '\n';
}

static void printDirectives(const Kernel &K, formatted_raw_ostream &Out) {
    Out << ".kernel " << quoted(K.Name);
    Out.PadToColumn(CommentColumn)
        << "# " << K.Registers << " registers, " << K.Code.size() / WordBytes << " instructions\n";
    if (!K.Attributes.empty())
        Out << ".attributes " << quoted(K.Attributes) << '\n';
    if (K.GroupSize[0])
        Out << ".group_size " << K.GroupSize[0] << ", " << K.GroupSize[1] << ", " << K.GroupSize[2]
            << '\n';
    for (auto [Bit, Name] : enumerate(FreedomNames))
        if (K.Freedoms >> Bit & 1)
            Out << (K.Freedoms % (1 << Bit) ? ", " : ".free ") << Name
                << (K.Freedoms >> Bit == 1 ? "\n" : "");
    Out << ".private_bytes " << K.PrivateBytes << "\n.local_bytes " << K.LocalBytes << '\n';
    for (const KernelArgument &Argument : K.Arguments)
        printArgument(Argument, Out);
    for (auto [Index, Uniform] : enumerate(K.Uniforms))
        printUniform(Index, Uniform, Out);
    for (const hd_binary_literal &Literal : K.Literals) {
        printWord(Out << ".literal c" << Literal.word << ", ", Literal.value, Literal.is_address);
        Out << '\n';
    }
    for (const PrintFormat &Format : K.Formats) {
        Out << ".format " << (Format.Text ? quoted(*Format.Text) : "indirect");
        for (const hd_binary_value &Value : Format.Values) {
            Out << ", " << ValueKinds[Value.kind] << Value.element_bytes * 8;
            if (Value.elements > 1)
                Out << 'x' << Value.elements;
        }
        Out << '\n';
    }
}

static void printData(const Kernel &K, raw_ostream &Out) {
    if (K.Data.empty())
        return;
    Out << ".rodata\n";
    if (K.DataAlignment > HD_DATA_ALIGNMENT)
        Out << ".balign " << K.DataAlignment << "\n";
    Out << DataLabel << ":\n";
    for (uint32_t At = 0; At + WordBytes <= K.Data.size(); At += WordBytes) {
        printWord(Out << "    .word ", support::endian::read32le(&K.Data[At]),
                  is_contained(K.Relocations, At));
        Out << '\n';
    }
}

namespace {

class CodePrinter {
  public:
    explicit CodePrinter(const Kernel &K) : K(K) {
        Labels[K.Entry] = MC.Context.getOrCreateSymbol(K.Name);
        for (uint32_t PC = 0; PC + WordBytes <= K.Code.size(); PC += WordBytes)
            if (std::optional<MCInst> &MI = Instructions.emplace_back(MC.decode(K.Code, PC)))
                labelTarget(*MI, PC);
    }

    void print(bool WithAddresses, formatted_raw_ostream &Out) {
        std::unique_ptr<MCInstPrinter> Printer(theTarget().createMCInstPrinter(
            Triple(TripleName), 0, *MC.Syntax, *MC.Instructions, *MC.Registers));
        auto Row = K.Lines.begin();
        for (auto [Index, MI] : enumerate(Instructions)) {
            uint32_t PC = Index * WordBytes, Word = support::endian::read32le(&K.Code[PC]);
            if (Labels.count(PC)) {
                Labels[PC]->print(Out, MC.Syntax.get());
                Out << ":\n";
            }
            for (; Row != K.Lines.end() && Row->PC <= PC; ++Row)
                Out << ".source_line " << quoted(Row->Function) << ", " << quoted(Row->File) << ", "
                    << Row->Line << ", " << Row->Column << '\n';
            std::string Text;
            raw_string_ostream TextOut(Text);
            if (MI)
                Printer->printInst(&*MI, PC, "", *MC.Subtarget, TextOut);
            else
                TextOut << ".word\t" << format_hex(Word, 10);
            auto [Mnemonic, Operands] = StringRef(Text).trim().split('\t');
            Out << "    " << Mnemonic;
            if (!Operands.empty())
                Out.PadToColumn(12) << Operands;
            if (WithAddresses)
                Out.PadToColumn(CommentColumn) << format("# %06x: %08x", PC, Word);
            Out << '\n';
        }
    }

  private:
    /// Replaces the offset of a branch, jump or call by a label.
    void labelTarget(MCInst &MI, uint32_t PC) {
        const MCInstrDesc &Description = MC.Instructions->get(MI.getOpcode());
        if (!Description.isBranch() && !Description.isCall())
            return;
        MCOperand &Offset = MI.getOperand(MI.size() - 1);
        uint32_t To = PC + Offset.getImm() * WordBytes;
        if (To >= K.Code.size())
            return;
        if (!Labels.count(To)) {
            auto Row = partition_point(K.Lines, [&](const SourceLine &L) { return L.PC < To; });
            bool IsNamed = Description.isCall() && Row != K.Lines.end() && Row->PC == To;
            Labels[To] = MC.Context.getOrCreateSymbol((IsNamed ? Row->Function + "." : ".L") +
                                                      utohexstr(To, /*LowerCase=*/true));
        }
        Offset = MCOperand::createExpr(MCSymbolRefExpr::create(Labels[To], MC.Context));
    }

    const Kernel &K;
    MachineCode MC;
    std::vector<std::optional<MCInst>> Instructions;
    std::map<uint32_t, MCSymbol *> Labels;
};

} // namespace

void heddle::printKernel(const Kernel &K, bool WithAddresses, raw_ostream &Stream) {
    formatted_raw_ostream Out(Stream);
    printDirectives(K, Out);
    CodePrinter(K).print(WithAddresses, Out);
    printData(K, Out);
    Out << '\n';
}
