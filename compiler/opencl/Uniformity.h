// Which values are the same for every work-item of a launch, and how the driver works them out.
#ifndef HEDDLE_OPENCL_UNIFORMITY_H
#define HEDDLE_OPENCL_UNIFORMITY_H

#include "compiler/opencl/OpenCL.h"
#include <map>

namespace heddle {

/// The word of the constant bank that a value reads.
std::optional<unsigned> bankWordOf(const Value *V);
/// The index of the argument that a pointer is.
std::optional<unsigned> argumentOf(const Value *Pointer, const Kernel &K);
/// The address of a local variable or of a part of one, once it has its place.
std::optional<uint32_t> fixedAddressOf(const Value *V, const DataLayout &Layout);

/// Whether the buffers of two arguments share no byte. Only the driver can tell.
Value *createApart(IRBuilder<> &B, unsigned First, unsigned Second);
bool isApart(const Value *V);

/// Knows the instructions that the function had when it was made.
class Uniformity {
  public:
    struct Cost {
        /// An estimate of what the value and its operands take a work-item.
        unsigned Instructions = 0;
        unsigned Depth = 0;
        /// Whether any of that is a helper's work on some board.
        bool IsHigh = false;
    };

    Uniformity(Function &F, const Kernel &K);
    bool isUniform(const Value *V) const {
        return costOf(V).has_value();
    }
    std::optional<Cost> costOf(const Value *V) const;
    /// Takes in a new instruction.
    void add(const Instruction &I);

  private:
    std::optional<Cost> ownCost(const Instruction &I) const;
    bool readsBlock(const LoadInst &Load) const;

    const Kernel &K;
    const DataLayout &Layout;
    DenseMap<const Value *, Cost> Costs;
};

/// Appends uniform values to a kernel's table, and gives their indices. Equal rows are shared.
class UniformTable {
  public:
    UniformTable(Kernel &K, const DataLayout &Layout);
    uint32_t rowOf(const Value *V);
    uint32_t row(uint32_t Operation, unsigned Bits, uint32_t A, uint32_t B = 0, uint32_t C = 0);
    uint32_t number(uint64_t Value);

  private:
    uint32_t translate(const Instruction &I);
    uint32_t translateCall(const CallInst &Call);
    uint32_t translateAddress(const GetElementPtrInst &Element);
    uint32_t compare(CmpInst::Predicate Predicate, unsigned Bits, uint32_t A, uint32_t B);
    uint32_t signExtended(uint32_t Row, unsigned From, unsigned To);
    uint32_t bankWord(unsigned Word);

    std::vector<hd_binary_uniform> &Rows;
    const DataLayout &Layout;
    std::map<std::array<uint32_t, 5>, uint32_t> Indices;
    DenseMap<const Value *, uint32_t> Translated;
};

inline unsigned bitsOf(const Value *V) {
    return V->getType()->isIntegerTy() ? V->getType()->getIntegerBitWidth() : 32;
}

} // namespace heddle

#endif
