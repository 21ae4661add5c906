// The assembler, the linker and the disassembler.
#ifndef HEDDLE_MC_TOOLS_H
#define HEDDLE_MC_TOOLS_H

#include "compiler/target/MCTargetDesc/HeddleMCTargetDesc.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"

namespace heddle {

/// LLVM's objects for working on machine code without a code generator.
struct MachineCode {
    explicit MachineCode(const Machine &M = {WideRegisters, true},
                         const llvm::SourceMgr *Sources = nullptr);
    std::optional<llvm::MCInst> decode(llvm::StringRef Code, uint32_t PC) const;

    llvm::MCTargetOptions Options;
    std::unique_ptr<llvm::MCRegisterInfo> Registers;
    std::unique_ptr<llvm::MCAsmInfo> Syntax;
    std::unique_ptr<llvm::MCInstrInfo> Instructions;
    std::unique_ptr<llvm::MCSubtargetInfo> Subtarget;
    llvm::MCContext Context;
    std::unique_ptr<llvm::MCDisassembler> Disassembler;
};

/// The words of directives, indexed by the numbers of hw/abi/binary.h.
constexpr std::array<llvm::StringRef, 6> ArgumentKinds = {"value", "global", "constant",
                                                          "local", "image",  "sampler"};
constexpr std::array<llvm::StringRef, 4> AccessNames = {"none", "read_only", "write_only",
                                                        "read_write"};
constexpr std::array<llvm::StringRef, 3> FreedomNames = {"order", "lanes", "groups"};
constexpr std::array<llvm::StringRef, 3> QualifierNames = {"const", "restrict", "volatile"};
constexpr std::array<llvm::StringRef, 3> ValueKinds = {"i", "f", "p"};
#define HEDDLE_UNIFORM_NAME(NAME, name, operands) name,
constexpr std::array<llvm::StringRef, HD_UNIFORM_OPERATION_COUNT> UniformOperations = {
    HD_UNIFORM_OPERATIONS(HEDDLE_UNIFORM_NAME)};
#undef HEDDLE_UNIFORM_NAME

/// The number in a name such as r7 or C24.
std::optional<unsigned> numberAfter(char Prefix, llvm::StringRef Name);

/// Parses the directives that describe a kernel. Like LLVM's parsers, methods return true after
/// reporting an error.
class DirectiveParser {
  public:
    DirectiveParser(llvm::MCAsmParser &Parser, Kernel &K) : Parser(Parser), K(K) {}
    /// Returns nothing for a directive that is not ours.
    std::optional<bool> parse(llvm::StringRef Directive);
    /// Gives the next instruction its line of the assembly, unless .source_line has been used.
    void noteInstruction(llvm::SMLoc At);

  private:
    bool more();
    bool parseText(std::string &Text);
    bool parseNumber(uint32_t &Number, uint32_t Least = 0, uint32_t Most = HD_WINDOW_LOCAL);
    bool parseFreedoms();
    bool parseArgument();
    bool parseArgumentQualifier(hd_binary_argument &Fields);
    bool parseLiteral();
    bool parseNamed(char Prefix, uint32_t &Number);
    bool parseUniform();
    bool parseFormat();
    bool parseSourceLine();

    llvm::MCAsmParser &Parser;
    Kernel &K;
    bool HasSourceLines = false;
};

/// Returns true after reporting errors.
bool parseAssembly(llvm::MCAsmParser &Parser, const MachineCode &MC, Kernel &K);

std::vector<Kernel> assemble(llvm::StringRef Text, llvm::StringRef FileName, const Machine &M);

/// Fills in the kernel's code, data and tables from its relocatable object.
void linkKernel(llvm::StringRef Object, Kernel &K);

/// Prints assembly that assembles to the same kernel.
void printKernel(const Kernel &K, bool WithAddresses, llvm::raw_ostream &Out);

} // namespace heddle

#endif
