/* The Verilated FMA unit. */
#ifndef HEDDLE_TESTS_RTL_FPU_UNIT_H
#define HEDDLE_TESTS_RTL_FPU_UNIT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { FPU_CYCLES = 7 };

/* Runs one cycle. Returns the result of the operation that entered FPU_CYCLES - 1 calls before. */
uint32_t fpu_step(uint32_t instruction, uint32_t a, uint32_t b, uint32_t c);

#ifdef __cplusplus
}
#endif

#endif
