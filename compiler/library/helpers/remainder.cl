/* fmod, whose result is exact. */
#include "compiler/library/bits.h"

static EXACT_ROUTINE uint any_remainder(uint x, uint y) {
    uint sign = x & SIGN;
    if (!is_finite(x) || is_nan(y) || is_zero(y))
        return HD_ISA_NAN;
    if ((x & ~SIGN) < (y & ~SIGN))
        return is_zero(x) ? sign : x;

    /* Long division, one bit at a time. */
    uint divisor = significand_of(y) >> 8, rest = significand_of(x) >> 8;
    rest = smaller(rest, rest - divisor);
    for (int bits = exponent_of(x) - exponent_of(y); bits > 0; bits--)
        rest = smaller(2 * rest, 2 * rest - divisor);
    if (rest == 0)
        return sign;
    int shift = __builtin_clz(rest) - 8, exponent = exponent_of(y) - shift;
    return exponent > 0 ? sign | exponent << FRACTION_BITS | (rest << shift & FRACTION) : sign;
}

#if HAS_FPU

/* Below 2^20, the rounded quotient is right or one too large, and its remainder is exact. */
uint __heddle_frem(uint x, uint y) {
    float a = as_float(x & ~SIGN), b = as_float(y & ~SIGN);
    float rounded = fused(a, float_reciprocal(b), 0x1p23f);
    float rest = fused(-(rounded - 0x1p23f), b, a);
    uint result = as_uint((int)as_uint(rest) < 0 ? rest + b : rest) | (x & SIGN);
    if (RARELY(!is_positive_moderate(as_uint(b)) | (as_uint(rounded) > as_uint(0x1.2p23f))))
        result = any_remainder(x, y);
    return result;
}

#else

INLINE uint __heddle_frem(uint x, uint y) {
    return any_remainder(x, y);
}

#endif
