#ifndef HEDDLE_TESTS_COMPILER_OPERANDS_H
#define HEDDLE_TESTS_COMPILER_OPERANDS_H

#include "tests/support/rng.h"
#include "tests/unit/compiler/operations.h"

/* Operands that favour edges, ties and cancellation. */
struct sample random_operands(struct rng *rng, const enum type types[OPERANDS]);

#endif
