/* Rounding to whole numbers, and the minimum and maximum. */
#include "compiler/library/bits.h"

#if HAS_FPU

/* Gives a rounded x its sign. From 2^23 on, x is whole already. */
static INLINE uint whole(uint x, float rounded) {
    return (x & ~SIGN) < as_uint(0x1p23f) ? as_uint(rounded) | (x & SIGN) : x;
}

uint __heddle_trunc(uint x) {
    return whole(x, (int)as_float(x));
}

#define ROUNDING(name, number) \
    __attribute__((const)) int name##_to_int(uint x) __asm("llvm.heddle.round." #number); \
    uint __heddle_##name(uint x) { \
        return whole(x, name##_to_int(x)); \
    }
ROUNDING(round, 1)
ROUNDING(floor, 2)
ROUNDING(ceil, 3)

uint __heddle_rint(uint x) {
    return whole(x, as_float(x & ~SIGN) + 0x1p23f - 0x1p23f);
}

#else

/* The bits below the point, for a magnitude of at least 1. */
static INLINE uint below_point(uint x) {
    return FRACTION >> smaller(exponent_of(x) - BIAS, 31);
}

/* Adds `carry` below the point and cuts there. A magnitude under 1 becomes 1 if `to_one`. */
static INLINE uint whole(uint x, uint carry, bool to_one) {
    if (exponent_of(x) < BIAS)
        return (x & SIGN) | (to_one ? ONE : 0);
    return (x + (carry & below_point(x))) & ~below_point(x);
}

uint __heddle_trunc(uint x) {
    return whole(x, 0, false);
}

uint __heddle_floor(uint x) {
    return whole(x, (int)x >> 31, x >= (SIGN | SMALLEST_NORMAL));
}

uint __heddle_ceil(uint x) {
    return __heddle_floor(x ^ SIGN) ^ SIGN;
}

uint __heddle_round(uint x) {
    return whole(x, (below_point(x) + 1) >> 1, exponent_of(x) == BIAS - 1);
}

uint __heddle_rint(uint x) {
    bool odd = x & (below_point(x) + 1);
    return whole(x, (below_point(x) >> 1) + odd, (x & ~SIGN) > as_uint(0.5f));
}

/* The magnitude of a negative number is inverted, which puts floats in the order of integers. */
static INLINE int rank(uint x) {
    return x ^ (uint)((int)x >> 31) >> 1;
}

/* As the instructions fmin and fmax. */
#define CHOICE(name, relation) \
    uint __heddle_##name(uint x, uint y) { \
        return (is_nan(x) != is_nan(y) ? is_nan(y) : rank(x) relation rank(y)) ? x : y; \
    }
CHOICE(minnum, <)
CHOICE(maxnum, >)

#endif
