// The passes that make ordinary kernels faster. A kernel is right without any of them.
#ifndef HEDDLE_OPENCL_TUNING_H
#define HEDDLE_OPENCL_TUNING_H

#include "compiler/opencl/OpenCL.h"

namespace heddle {

/// Divides by a divisor that is known beforehand with a multiplication.
void useReciprocals(Module &M, const Machine &Target, const Kernel &K);

/// Leaves to the driver what is the same for a whole launch. The first call takes only what would
/// become a helper's work, and leaves plain sums and products for other passes to rearrange.
void extractCostlyUniforms(Module &M, Kernel &K);
void extractUniforms(Module &M, Kernel &K);

} // namespace heddle

#endif
