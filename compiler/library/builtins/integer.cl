/* The integer functions that libclc lacks, gets wrong, or makes slow. */
#include "compiler/library/overloads.h"

#define MAD_HI(width, type)                                                                        \
    BUILTIN type##width mad_hi(type##width x, type##width y, type##width z) {                      \
        return mul_hi(x, y) + z;                                                                   \
    }
#define CLAMP(width, type)                                                                         \
    BUILTIN type##width clamp(type##width x, type##width least, type##width most) {                \
        return min(max(x, least), most);                                                           \
    }
#define CTZ(type)                                                                                  \
    BUILTIN type ctz(type x) {                                                                     \
        return x == 0 ? 8 * sizeof x : sizeof x > 4 ? __builtin_ctzl(x) : __builtin_ctz(x);        \
    }                                                                                              \
    EACH_VECTOR_WIDTH(VECTOR_OF_1, type, ctz)
#define FOR_EACH_INTEGER(type, unused) EACH_WIDTH(MAD_HI, type) EACH_WIDTH(CLAMP, type) CTZ(type)
EACH_INTEGER(FOR_EACH_INTEGER, )

/* Operands past 24 bits may give any result, and the multiplier takes all 32. */
#define MULTIPLY_24(width, type)                                                                   \
    BUILTIN type##width mul24(type##width x, type##width y) {                                      \
        return as_##type##width(as_uint##width(x) * as_uint##width(y));                            \
    }                                                                                              \
    BUILTIN type##width mad24(type##width x, type##width y, type##width z) {                       \
        return as_##type##width(as_uint##width(mul24(x, y)) + as_uint##width(z));                  \
    }
EACH_WIDTH(MULTIPLY_24, int)
EACH_WIDTH(MULTIPLY_24, uint)

/* The sum fits if its high half only repeats the sign of its low half. */
BUILTIN long mad_sat(long x, long y, long z) {
    ulong low = (ulong)x * y + z;
    long high = mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
    return high == (long)low >> 63 ? (long)low : high < 0 ? LONG_MIN : LONG_MAX;
}
EACH_VECTOR_WIDTH(VECTOR_OF_3, long, mad_sat)

/* libclc's saturates the wrong way for 0 - LONG_MIN. */
#define SUB_SAT(width, type)                                                                       \
    BUILTIN type##width sub_sat(type##width x, type##width y) {                                    \
        return __builtin_elementwise_sub_sat(x, y);                                                \
    }
EACH_WIDTH(SUB_SAT, long)

/* libclc's tests for a count of 0, which keeps it from becoming one instruction. */
#define ROTATE(type)                                                                               \
    BUILTIN type rotate(type x, type count) {                                                      \
        return __builtin_rotateleft32(x, count);                                                   \
    }                                                                                              \
    EACH_VECTOR_WIDTH(VECTOR_OF_2, type, rotate)
ROTATE(int)
ROTATE(uint)

#define ABS_DIFF(width, type, unsigned_type)                                                       \
    BUILTIN unsigned_type##width abs_diff(type##width x, type##width y) {                          \
        return as_##unsigned_type##width(max(x, y)) - as_##unsigned_type##width(min(x, y));        \
    }
#define ABS_DIFFS(type) EACH_WIDTH(ABS_DIFF, type, u##type) EACH_WIDTH(ABS_DIFF, u##type, u##type)
ABS_DIFFS(char)
ABS_DIFFS(short)
ABS_DIFFS(int)

/* The bits that both have count whole, and the others half. */
#define HALVING(width, type)                                                                       \
    BUILTIN type##width hadd(type##width x, type##width y) {                                       \
        return (x & y) + ((x ^ y) >> 1);                                                           \
    }                                                                                              \
    BUILTIN type##width rhadd(type##width x, type##width y) {                                      \
        return (x | y) - ((x ^ y) >> 1);                                                           \
    }
EACH_WIDTH(HALVING, int)
EACH_WIDTH(HALVING, uint)
