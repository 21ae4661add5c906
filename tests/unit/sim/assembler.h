/* A small assembler, so that the simulators' tests do not depend on the compiler. */
#ifndef HEDDLE_TESTS_SIM_ASSEMBLER_H
#define HEDDLE_TESTS_SIM_ASSEMBLER_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_PROGRAM_WORDS = 512 };

struct program {
    size_t size;
    uint32_t words[MAX_PROGRAM_WORDS];
};

/* Instructions are separated by `;`, and may follow a `label:`. `.word N` is any word. */
struct program assemble(const char *source);

#endif
