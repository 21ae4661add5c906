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

uint __heddle_floor(uint x) {
    int cut = as_float(x);
    return whole(x, (int)((uint)cut - (as_float(x) < cut)));
}

uint __heddle_ceil(uint x) {
    int cut = as_float(x);
    return whole(x, (int)((uint)cut + (as_float(x) > cut)));
}

/* A sum with 1/2 itself would round up for the float just under 1/2. */
uint __heddle_round(uint x) {
    return whole(x, (int)(as_float(x & ~SIGN) + 0x1.fffffep-2f));
}

uint __heddle_rint(uint x) {
    return whole(x, as_float(x & ~SIGN) + 0x1p23f - 0x1p23f);
}

static INLINE bool is_unordered(uint x) {
    return as_float(x) != as_float(x);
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

#define is_unordered is_nan

#endif

/* A denormal compares equal to a zero, and must not be returned in its place. The _flushed forms
 * are for a y that cannot be one. */
#define CHOICE(name, relation)                                                                     \
    uint __heddle_##name##_flushed(uint x, uint y) {                                               \
        return is_unordered(y) || as_float(x) relation as_float(y) ? x : y;                   \
    }                                                                                              \
    uint __heddle_##name(uint x, uint y) {                                                         \
        return __heddle_##name##_flushed(x, is_zero(y) ? y & SIGN : y);                            \
    }
CHOICE(minnum, <)
CHOICE(maxnum, >)
