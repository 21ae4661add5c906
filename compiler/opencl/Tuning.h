// The passes that make ordinary kernels faster. A kernel is right without any of them.
#ifndef HEDDLE_OPENCL_TUNING_H
#define HEDDLE_OPENCL_TUNING_H

#include "compiler/opencl/OpenCL.h"
#include "llvm/Analysis/LoopInfo.h"

namespace heddle {

void recogniseGlobalIds(Module &M);
/// Runs between the optimiser's passes.
bool boundLocalIds(Function &F);

/// A copy of the value that the optimiser cannot see through, until revealDivisions.
Value *hideValue(IRBuilder<> &B, Value *V);

/// Tells the optimiser which pointers are buffers. The next four run among its passes, and need
/// this.
void describeBuffers(Module &M, const Kernel &K);
bool addFastVersion(Function &F, FunctionAnalysisManager &Analyses);
bool deferCounting(Function &F, FunctionAnalysisManager &Analyses);
bool lookAhead(Function &F, FunctionAnalysisManager &Analyses);
bool mergeNarrowAccesses(Function &F, FunctionAnalysisManager &Analyses);
/// LLVM's optimiser, with those four.
void optimizeAndTune(Module &M);

/// A loop's additions to one word, if nothing else in it is atomic or volatile.
SmallVector<AtomicRMWInst *> countersOf(const Loop &L);

/// Divides by a divisor that is known beforehand with a multiplication.
void useReciprocals(Module &M, const Machine &Target, const Kernel &K);

/// The first runs before the optimiser, and sees to the built-in functions. The second runs after.
void prepareDotProducts(Module &M, const Machine &Target);
void findDotProducts(Module &M, const Machine &Target);

/// These run once every variable has its place.
void rebuildAddresses(Function &F, const Kernel &K);
void regroupUniforms(Function &F, const Kernel &K);
void skipIdleAtomics(Function &F, const Kernel &K);
void tidyCounters(Function &F);

/// Leaves to the driver what is the same for a whole launch. The first call takes only what would
/// become a helper's work, and leaves plain sums and products for other passes to rearrange.
void extractCostlyUniforms(Module &M, Kernel &K);
void extractUniforms(Module &M, Kernel &K);

} // namespace heddle

#endif
