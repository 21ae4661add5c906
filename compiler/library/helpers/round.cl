/* Rounding to whole numbers, and the minimum and maximum. */
#include "compiler/library/bits.h"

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

/* A denormal compares equal to a zero, and must not be returned in its place. */
static INLINE uint choose(bool first, uint x, uint y) {
    return first || is_nan(y) ? x : is_zero(y) ? y & SIGN : y;
}

uint __heddle_minnum(uint x, uint y) {
    return choose(as_float(x) < as_float(y), x, y);
}

uint __heddle_maxnum(uint x, uint y) {
    return choose(as_float(x) > as_float(y), x, y);
}
