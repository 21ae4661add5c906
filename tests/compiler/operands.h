#ifndef HEDDLE_TESTS_COMPILER_OPERANDS_H
#define HEDDLE_TESTS_COMPILER_OPERANDS_H

#include "tests/compiler/operations.h"
#include "tests/support/rng.h"

/* Operands that favour edges, ties and cancellation. */
struct sample random_operands(struct rng *rng, const enum type types[OPERANDS]);

#endif
