/* Correctly rounded division and square root. With an FPU, a short run of fused multiply-adds
 * serves the operands that are far from overflow and underflow, and the integer code the rest. */
#include "compiler/library/bits.h"

static OUT_OF_LINE uint divide_exactly(uint x, uint y) {
    uint sign = (x ^ y) & SIGN;
    if (!is_normal(x) || !is_normal(y)) {
        if (is_nan(x) || is_nan(y) || exponent_of(x) == exponent_of(y))
            return HD_ISA_NAN;
        return is_zero(x) || !is_finite(y) ? sign : sign | INFINITE;
    }
    uint divisor = significand_of(y) >> 8, dividend = significand_of(x) >> 8;
    uint shift = dividend < divisor;
    dividend <<= shift;

    /* 26 bits of quotient, at first perhaps one too few. */
    uint quotient = high_product(dividend << 2, reciprocal(significand_of(y)));
    uint remainder = (dividend << 25) - quotient * divisor;
    quotient += remainder >= divisor;
    uint inexact = remainder != 0 && remainder != divisor;
    return pack(sign, exponent_of(x) - exponent_of(y) + BIAS - shift, quotient << 5 | inexact);
}

static OUT_OF_LINE uint root_exactly(uint x) {
    if (is_zero(x))
        return x & SIGN;
    if (x >= INFINITE)
        return x == INFINITE ? INFINITE : HD_ISA_NAN;

    /* One bit at a time, from a significand in [1, 4) with an even exponent. */
    int exponent = exponent_of(x) + BIAS;
    uint remainder = significand_of(x) >> (7 - (exponent & 1)), root = 0;
#pragma unroll 5
    for (uint bit = 1u << 24; bit; bit >>= 1) {
        uint trial = 2 * root + bit;
        root += remainder >= trial ? bit : 0;
        remainder = smaller(remainder, remainder - trial) << 1;
    }
    return pack(0, exponent >> 1, root << 6 | (remainder != 0));
}

#if HAS_FPU

/* Moderate numbers lie in [2^-62, 2^63). */
#define MODERATE_FIRST ((BIAS - 62u) << FRACTION_BITS)
#define MODERATE_SPAN (125u << FRACTION_BITS)

/* Markstein's method: given the correctly rounded reciprocal, one step from a quotient that is
 * within an ulp rounds correctly. */
uint __heddle_fdiv(uint x, uint y) {
    float a = as_float(x), b = as_float(y);
    float inverse = float_reciprocal(b);
    inverse = fused(inverse, fused(-inverse, b, 1.0f), inverse);
    /* Newton's steps end just too low for a significand of all ones. */
    inverse = as_float(larger(as_uint(inverse), 0x7e800001 - (y & ~FRACTION)));

    float quotient = a * inverse;
    quotient = fused(fused(-quotient, b, a), inverse, quotient);
    quotient = fused(fused(-quotient, b, a), inverse, quotient);
    if (larger((x - MODERATE_FIRST) << 1, (y - MODERATE_FIRST) << 1) >= MODERATE_SPAN << 1)
        return divide_exactly(x, y);
    return as_uint(quotient);
}

INLINE uint __heddle_fdiv_relaxed(uint x, uint y) {
    return as_uint(as_float(x) * float_reciprocal(as_float(y)));
}

/* Goldschmidt's method refines the root and half its reciprocal together. */
uint __heddle_sqrt(uint x) {
    if (x - MODERATE_FIRST >= MODERATE_SPAN)
        return root_exactly(x);
    uint estimate = inverse_root_estimate(x);
    float root = as_float(x) * as_float(estimate);
    float half_inverse = as_float(estimate - SMALLEST_NORMAL);
#pragma unroll
    for (int step = 0; step < 3; step++) {
        float error = fused(-root, half_inverse, 0.5f);
        root = step < 2 ? fused(root, error, root)
                        : fused(fused(-root, root, as_float(x)), half_inverse, root);
        half_inverse = fused(half_inverse, error, half_inverse);
    }
    return as_uint(fused(fused(-root, root, as_float(x)), half_inverse, root));
}

#else

INLINE uint __heddle_fdiv(uint x, uint y) {
    return divide_exactly(x, y);
}

INLINE uint __heddle_fdiv_relaxed(uint x, uint y) {
    return divide_exactly(x, y);
}

INLINE uint __heddle_sqrt(uint x) {
    return root_exactly(x);
}

#endif
