/* PoCL's results for random kernels. Each is kept in a file named by a hash of the kernel, its
 * input and its group sizes, so it is computed once and cannot go stale. */
#ifndef HEDDLE_TESTS_RANDOM_ANSWERS_H
#define HEDDLE_TESTS_RANDOM_ANSWERS_H

#include "tests/deep/random/batch.h"

struct answer {
    uint32_t output[WIDTHS][OUTPUT_WORDS];
};

bool answer_load(const char *folder, const struct batch *batch, uint32_t index,
                 struct answer *answer);

/* Computes the answers that the folder lacks. This points the process's ICD loader at PoCL. */
void answers_compute(const char *folder, uint32_t first_seed, uint32_t last_seed);

#endif
