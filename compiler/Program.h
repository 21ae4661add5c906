// A program binary in memory. hw/abi/binary.h describes the fields.
#ifndef HEDDLE_PROGRAM_H
#define HEDDLE_PROGRAM_H

#include "heddle_hw.h"
#include "hw/abi/binary.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace heddle {

constexpr unsigned WordBytes = 4;

/// A kernel that stays within this many registers has all the warps.
constexpr unsigned NarrowRegisters = 32;
constexpr unsigned WideRegisters = 64;

struct Machine {
    unsigned Registers;
    /// Those of HD_COMPILED_FEATURES that it has.
    uint32_t Features;

    bool has(uint32_t Feature) const {
        return Features & Feature;
    }
    bool hasFPU() const {
        return has(HD_FEATURE_FLOAT);
    }
};

struct KernelArgument {
    std::string Name, TypeName;
    hd_binary_argument Fields{};
};

struct PrintFormat {
    std::optional<std::string> Text;
    std::vector<hd_binary_value> Values;
};

struct SourceLine {
    uint32_t PC = 0;
    std::string Function, File;
    uint32_t Line = 0, Column = 0;
};

struct CheckLabel {
    std::string Name;
    hd_binary_label Fields{};
};

struct KernelChecks {
    uint32_t Granule = 0;
    std::vector<CheckLabel> Labels;
};

struct Kernel {
    std::string Name, Attributes, Code, Data;
    uint32_t Entry = 0, Registers = 0, PrivateBytes = 0, LocalBytes = 0, BlockBytes = 0;
    uint32_t Freedoms = 0;
    uint32_t DataAlignment = HD_DATA_ALIGNMENT;
    std::array<uint32_t, 3> GroupSize{};
    std::vector<KernelArgument> Arguments;
    std::vector<hd_binary_literal> Literals;
    std::vector<hd_binary_uniform> Uniforms;
    std::vector<uint32_t> Relocations;
    std::vector<SourceLine> Lines;
    std::vector<PrintFormat> Formats;
    std::optional<KernelChecks> Checks;
    /// An ELF file with its DWARF, if it was compiled with --debug.
    std::string Dwarf;

    /// Gives the argument its place: the bank while there is room, or else the argument block.
    const hd_binary_argument &addArgument(KernelArgument Argument);
    /// The bank holds the arguments, then the uniforms, and then the literals.
    unsigned firstUniformWord() const;
    unsigned firstLiteralWord() const;
};

struct Program {
    hd_binary_program Header{};
    std::string Source, Options, IR;
    std::vector<Kernel> Kernels;
};

/// Prints an error and ends the process, which runs one build.
[[noreturn]] void fail(const llvm::Twine &Message, int Status = HD_CC_FAILURE);
[[noreturn]] void failAt(const llvm::Twine &Place, const llvm::Twine &Message,
                         int Status = HD_CC_FAILURE);

} // namespace heddle

#endif
