/* Compares floats with results of higher precision. */
#ifndef HEDDLE_TESTS_COMPILER_ACCURACY_H
#define HEDDLE_TESTS_COMPILER_ACCURACY_H

#include "tests/unit/compiler/operations.h"

typedef long double real;

/* Infinity stands for any number too large, and zero for any too small to be normal. */
bool is_within(float got, real expected, real ulps);

/* The same with denormals. */
bool is_double_within(double got, real expected, real ulps);

/* A denormal operand may be read as itself, or as zero of either sign: choices 0, 1 and 2. */
real reading(wide bits, int choice);

#endif
