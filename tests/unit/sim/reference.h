/* What instructions compute, written from docs/reference/isa.md by other means than the model's:
 * integers in 64 bits, floats with libm. */
#ifndef HEDDLE_TESTS_SIM_REFERENCE_H
#define HEDDLE_TESTS_SIM_REFERENCE_H

#include "hw/decode.h"

/* For a branch, 1 if it is taken. `b` is also the immediate of a format that has one. */
uint32_t reference(enum hd_mnemonic mnemonic, uint32_t a, uint32_t b, uint32_t c);

enum { EDGES = 24 };
extern const uint32_t integer_edges[EDGES], float_edges[EDGES];

#endif
