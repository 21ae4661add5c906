/* A kernel's uniforms: values that are the same for every work-item of a launch. The driver works
 * them out once, one after another, and leaves those that the code reads in the constant bank. */
#ifndef HEDDLE_UNIFORMS_H
#define HEDDLE_UNIFORMS_H

#include <stdint.h>

#include "heddle_hw.h"

/* X(NAME, name, operands). An operand is an earlier uniform (u), a word of the bank (c), the index
 * of an argument (a) or a number (n). docs/reference/assembly.md says what each operation does. */
#define HD_UNIFORM_OPERATIONS(X)                                                                   \
    X(NUMBER, "number", "nn")                                                                      \
    X(GET, "get", "c")                                                                             \
    X(SET, "set", "cu")                                                                            \
    X(LOAD, "load", "u")                                                                           \
    X(APART, "apart", "aa")                                                                        \
    X(ADD, "add", "uu")                                                                            \
    X(SUB, "sub", "uu")                                                                            \
    X(MUL, "mul", "uu")                                                                            \
    X(UDIV, "udiv", "uu")                                                                          \
    X(SDIV, "sdiv", "uu")                                                                          \
    X(AND, "and", "uu")                                                                            \
    X(OR, "or", "uu")                                                                              \
    X(XOR, "xor", "uu")                                                                            \
    X(SHL, "shl", "uu")                                                                            \
    X(SHR, "shr", "uu")                                                                            \
    X(SRA, "sra", "uu")                                                                            \
    X(CLZ, "clz", "u")                                                                             \
    X(SEQ, "seq", "uu")                                                                            \
    X(SLT, "slt", "uu")                                                                            \
    X(SLTU, "sltu", "uu")                                                                          \
    X(SEL, "sel", "uuu")                                                                           \
    X(FMA, "fma", "uuu")                                                                           \
    X(FDIV, "fdiv", "uu")                                                                          \
    X(FSQRT, "fsqrt", "u")                                                                         \
    X(FCMP, "fcmp", "uun")                                                                         \
    X(ITOF, "itof", "u")                                                                           \
    X(UTOF, "utof", "u")                                                                           \
    X(FTOI, "ftoi", "u")                                                                           \
    X(FTOU, "ftou", "u")

#define HD_UNIFORM_OPERATION(NAME, name, operands) HD_UNIFORM_##NAME,
enum { HD_UNIFORM_OPERATIONS(HD_UNIFORM_OPERATION) HD_UNIFORM_OPERATION_COUNT };
#undef HD_UNIFORM_OPERATION

/* The host's work is no part of an event's time. This many take it about as long as an empty launch
 * takes the device, so no real work can hide there. */
#define HD_MAX_UNIFORMS 512

struct hd_binary_uniform {
    uint32_t operation;   /* HD_UNIFORM_ */
    uint32_t bits;        /* of the operands and the result, from 1 to 64 */
    uint32_t operands[3]; /* a uniform counts from the kernel's first; unused ones are 0 */
};

/* The built-in library includes this file too, and has no use for functions. */
#ifndef __OPENCL_C_VERSION__
#include <stdbool.h>

static inline const char *hd_uniform_operands(uint32_t operation) {
#define HD_UNIFORM_OPERANDS(NAME, name, operands) operands,
    static const char *const kinds[] = {HD_UNIFORM_OPERATIONS(HD_UNIFORM_OPERANDS)};
#undef HD_UNIFORM_OPERANDS
    return kinds[operation];
}

/* Whether it may stand at this index, in a kernel with so many arguments. */
static inline bool hd_is_valid_uniform(const struct hd_binary_uniform *uniform, uint32_t index,
                                       uint32_t arguments) {
    if (index >= HD_MAX_UNIFORMS || uniform->operation >= HD_UNIFORM_OPERATION_COUNT ||
        uniform->bits < 1 || uniform->bits > 64)
        return false;
    uint32_t first_word =
        uniform->operation == HD_UNIFORM_SET ? HD_BANK_FIRST_FREE : HD_BANK_GROUP_WORDS;
    const char *kinds = hd_uniform_operands(uniform->operation);
    for (int i = 0; kinds[i]; i++) {
        uint32_t operand = uniform->operands[i];
        if ((kinds[i] == 'u' && operand >= index) || (kinds[i] == 'a' && operand >= arguments) ||
            (kinds[i] == 'c' && (operand < first_word || operand >= HD_BANK_WORDS)))
            return false;
    }
    return true;
}
#endif

#endif
