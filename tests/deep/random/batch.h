/* Random kernels with neighbouring seeds, built as one program because that is cheaper. */
#ifndef HEDDLE_TESTS_RANDOM_BATCH_H
#define HEDDLE_TESTS_RANDOM_BATCH_H

#include "tests/deep/random/generator.h"
#include "tests/support/gpu.h"

enum { BATCH_SIZE = 8 };

/* A narrow group fits every device. A wide one spans two warps of 16. */
enum width { NARROW, WIDE, WIDTHS };

struct batch {
    uint32_t first_seed, count;
    char *kernels[BATCH_SIZE];
    size_t group_size[WIDTHS];
    uint32_t input[INPUT_WORDS];
};

/* Takes seeds from `first` up to `last` or a multiple of BATCH_SIZE. A kernel's text, input and
 * group sizes depend only on its own seed. */
struct batch batch_generate(uint32_t first, uint32_t last);
void batch_free(struct batch *batch);

/* The program's text, which the caller frees. With `together` it has a single kernel, in which each
 * group calls one of the batch's: a lone group leaves a simulated pipeline nearly empty. */
char *batch_source(const struct batch *batch, bool together);

/* Runs one kernel, or all of a program built `together`, and adds its cycles to the total. */
cl_int batch_run_one(const struct gpu *gpu, cl_program program, const struct batch *batch,
                     uint32_t index, enum width width, uint32_t *output, uint64_t *cycles);
cl_int batch_run_together(const struct gpu *gpu, cl_program program, const struct batch *batch,
                          enum width width, uint32_t *outputs, uint64_t *cycles);

#endif
