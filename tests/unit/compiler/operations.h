/* Runs OpenCL C expressions on the models of both boards, with random and edge operands. A case
 * passes if a reference accepts every result and the boards agree bit for bit. */
#ifndef HEDDLE_TESTS_COMPILER_OPERATIONS_H
#define HEDDLE_TESTS_COMPILER_OPERATIONS_H

#include "tests/support/check.h"

enum type { NONE, CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE };
enum { OPERANDS = 3 };

/* Holds any integer of OpenCL C, and the product of any two signed ones. */
typedef __int128 wide;

/* A float is its bits. */
struct sample {
    wide x, y, z, result;
};

struct operation {
    /* An expression in the operands x, y and z. Each @ stands for the width, empty for 1. */
    char text[160];
    enum type result, operands[OPERANDS];
    bool (*accepts)(const struct operation *, const struct sample *);
    /* For `accepts`. */
    const void *detail;
    int variant;
    /* 0 stands for 1. */
    int width;
};

/* Operations wait in a queue, so that one build serves many. */
void queue_operation(struct operation operation, const char *text_format, ...)
    __attribute__((format(printf, 2, 3)));
/* `samples` is multiplied by $SAMPLE_FACTOR, for a longer search. */
void run_operations(const char *options, size_t samples);

/* The vector widths in turn, so that a run of operations covers them all. */
int next_vector_width(void);
/* The same, but 1 for two turns in three unless $ONLY_VECTORS is set. */
int next_width(void);

const char *type_name(enum type type);
int type_bits(enum type type);
wide type_least(enum type type);
wide type_most(enum type type);
wide wrap(enum type type, wide value);
wide saturate(enum type type, wide value);

float float_of(wide bits);
wide bits_of(float value);
double double_of(wide bits);
/* The operand as the machine reads it: a denormal is zero. */
float flushed(wide bits);

#endif
