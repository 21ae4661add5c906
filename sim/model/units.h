/* The execution units. Each works on all lanes at once, in loops that the compiler vectorises. */
#ifndef HEDDLE_SIM_MODEL_UNITS_H
#define HEDDLE_SIM_MODEL_UNITS_H

#include "sim/model/core.h"

/* Compiles a function for AVX2 as well; the loader picks what the host can run. */
#ifdef __x86_64__
#define HD_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define HD_VECTORISED
#endif

/* Each array has a word for each of `vectors * HD_VECTOR_LANES` lanes. */
struct hd_operands {
    unsigned vectors;
    const uint32_t *a, *b, *c;
    uint32_t *d;
    const uint32_t *active; /* All ones in the lanes that execute, else 0. */
};

#define HD_ALL_LANES(lane, operands)                                                               \
    for (size_t lane = 0, end_ = (size_t)(operands)->vectors * HD_VECTOR_LANES; lane < end_; lane++)

void hd_compute(const struct hd_instruction *instruction, const struct hd_operands *operands,
                const struct hd_warp *warp);

/* The active lanes that take a branch. */
uint32_t hd_test_branch(const struct hd_instruction *instruction,
                        const struct hd_operands *operands, const struct hd_warp *warp);

/* If any lane faults, this ends the launch and no lane has an effect. */
void hd_access_memory(struct hd_core *core, const struct hd_path *path,
                      const struct hd_instruction *instruction, const struct hd_operands *operands);

#endif
