#ifndef HEDDLE_TESTS_COMPILER_OPERANDS_H
#define HEDDLE_TESTS_COMPILER_OPERANDS_H

#include "tests/support/rng.h"
#include "tests/unit/compiler/operations.h"

/* Operands that favour edges, ties and cancellation. */
struct sample random_operands(struct rng *rng, const enum type types[OPERANDS]);

/* Sets x and y, where they are floating, to the pair of special values with this number. The last
 * pair has the number 675. */
void use_edges(struct sample *sample, const enum type types[OPERANDS], size_t number);

#endif
