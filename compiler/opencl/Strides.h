// How an address moves from one work-item to the next, and from one access to the next.
#ifndef HEDDLE_OPENCL_STRIDES_H
#define HEDDLE_OPENCL_STRIDES_H

#include "compiler/opencl/OpenCL.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace heddle {

class Strides {
  public:
    Strides(Function &F, ScalarEvolution &Evolution);

    /// The address of a load or store, as a base and a constant.
    std::pair<const SCEV *, int64_t> split(Instruction &Access) const;
    /// A guess that a warp needs several transactions for the access.
    bool isScattered(Instruction &Access) const;
    /// Whether a narrow access would better be part of a word: it is scattered, or loads a factor
    /// of a dot product.
    bool prefersWord(Instruction &Access) const;
    /// Whether a loop of one block makes the same scattered loads in each turn of the loop around
    /// it.
    bool repeatsWalk(const Loop &Inner) const;

  private:
    std::pair<const SCEV *, int64_t> split(const SCEV *S) const;
    uint64_t laneStride(const SCEV *S, unsigned Depth) const;

    ScalarEvolution &Evolution;
    /// What depends on a work-item's IDs.
    DenseSet<const Value *> PerLane;
};

/// The size of a plain load or store of one or two bytes outside private memory, or else 0.
unsigned narrowBytes(Instruction &I);

} // namespace heddle

#endif
