// What the functions of one kernel share: the literals in the constant bank, and what each function
// that is done has used. It is an analysis, and lives as long as the passes of one compilation.
#ifndef HEDDLE_TARGET_HEDDLEKERNELINFO_H
#define HEDDLE_TARGET_HEDDLEKERNELINFO_H

#include "compiler/target/Heddle.h"
#include <map>

namespace heddle {

/// What a function's callers need to know of it.
struct FunctionUsage {
    uint32_t FrameStart = 0, FrameEnd = 0;
    /// A register mask, as LLVM's calls carry it.
    std::array<uint32_t, divideCeil(unsigned(Heddle::NUM_TARGET_REGS), 32u)> PreservedRegisters{};
};

class HeddleKernelInfo : public ImmutablePass {
  public:
    static inline char ID;
    explicit HeddleKernelInfo(Kernel K) : ImmutablePass(ID), K(std::move(K)) {}

    /// The bank's word for a literal, unless it is new and only `KeepFree` words are left.
    std::optional<unsigned> literalWord(uint32_t Value, bool IsAddress, unsigned KeepFree = 0);
    const hd_binary_literal *literalAt(unsigned Word) const;

    Kernel K;
    /// Calls point into the entries, so they must not move.
    std::map<const Function *, FunctionUsage> Functions;
    bool UsesFrameRegister = false;
    /// Estimates of the instructions that run, and of the spills and reloads among them.
    double Instructions = 0, Spills = 0;
};

} // namespace heddle

#endif
