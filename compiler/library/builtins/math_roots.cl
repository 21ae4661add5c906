/* Reciprocals and roots that need not be correctly rounded. */
#include "compiler/library/overloads.h"

/* A cubic step and one of Newton's, for a positive normal number. */
static INLINE float inverse_root(float x) {
    float y = as_float(inverse_root_estimate(as_uint(x)));
    float error = fused(-(x * y), y, 1);
    y = fused(y * error, fused(error, 0.375f, 0.5f), y);
    return fused(as_float(as_uint(y) - SMALLEST_NORMAL), fused(-(x * y), y, 1), y);
}

/* The root of any other number is a zero, infinity or NaN. */
static INLINE uint special_root(uint x) {
    return is_zero(x) ? x & SIGN : x == INFINITE ? x : HD_ISA_NAN;
}

BUILTIN float rsqrt(float x) {
    if (is_positive_normal(as_uint(x)))
        return inverse_root(x);
    uint root = special_root(as_uint(x));
    return as_float(is_nan(root) ? root : root ^ INFINITE);
}

BUILTIN float native_sqrt(float x) {
    return is_positive_normal(as_uint(x)) ? x * inverse_root(x) : as_float(special_root(as_uint(x)));
}

BUILTIN float native_recip(float x) {
    if ((as_uint(x) & ~SIGN) - SMALLEST_NORMAL < as_uint(0x1p125f) - SMALLEST_NORMAL)
        return float_reciprocal(x);
    return is_nan(as_uint(x)) ? x
                              : as_float((as_uint(x) & SIGN) | (is_zero(as_uint(x)) ? INFINITE : 0));
}

BUILTIN float native_divide(float x, float y) {
    return x * native_recip(y);
}

EACH_VECTOR_WIDTH(VECTOR_OF_1, float, rsqrt)
EACH_VECTOR_WIDTH(VECTOR_OF_1, float, native_sqrt)
EACH_VECTOR_WIDTH(VECTOR_OF_1, float, native_recip)
EACH_VECTOR_WIDTH(VECTOR_OF_2, float, native_divide)
EACH_WIDTH(FORWARD, native_rsqrt, rsqrt)
EACH_WIDTH(FORWARD, half_rsqrt, rsqrt)
EACH_WIDTH(FORWARD, half_sqrt, native_sqrt)
