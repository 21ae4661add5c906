/* Random OpenCL C kernels with no races: a seed gives one text, and the text has one right result
 * on every device. Values that OpenCL leaves open are computed, but never reach the results.
 *
 * A kernel is `KERNEL void k<seed>(global uint *out, global const uint *in, local ulong *scratch)`
 * and runs as one group. */
#ifndef HEDDLE_TESTS_RANDOM_GENERATOR_H
#define HEDDLE_TESTS_RANDOM_GENERATOR_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_GROUP_SIZE = 32,
    INPUT_WORDS = 64,
    /* `out` starts as zeros. It holds the targets of atomics, then each work-item's results, and
     * then vectors in which each work-item has one component. */
    COUNTERS = 4,
    ITEM_WORDS = 3,
    FIRST_COMPONENT = COUNTERS + MAX_GROUP_SIZE * ITEM_WORDS,
    OUTPUT_WORDS = FIRST_COMPONENT + MAX_GROUP_SIZE,
    SCRATCH_BYTES = 2 * MAX_GROUP_SIZE * 8 + COUNTERS * 4,
};

/* Goes once in front of the kernels of a program, after a definition of KERNEL. */
extern const char kernel_prelude[];

/* A large kernel has more statements and variables. The caller frees the text. */
char *generate_kernel(uint32_t seed, bool large);

#endif
