/* Reciprocals and roots. */
#include "compiler/library/maths.h"

/* libclc's tests for a negative number, which the helper does anyway. */
#define SQRT(width, unused) \
    BUILTIN float##width sqrt(float##width x) { \
        return __builtin_elementwise_sqrt(x); \
    }
EACH_WIDTH(SQRT, )

/* The root of a number that is not positive and normal is a zero, infinity or NaN. */
static INLINE uint special_root(uint x) {
    return is_zero(x) ? x & SIGN : x == INFINITE ? x : HD_ISA_NAN;
}

LEAN float rsqrt(float x) {
    float result = inverse_root(x);
    if (RARELY(!is_positive_normal(as_uint(x)))) {
        uint root = special_root(as_uint(x));
        result = as_float(is_nan(root) ? root : root ^ INFINITE);
    }
    return result;
}

BUILTIN float native_recip(float x) {
    return 1 / x;
}

BUILTIN float native_divide(float x, float y) {
    return x * native_recip(y);
}

/* Two cubic steps refine 1 / cbrt(a), from a third of the negated exponent. The second one also
 * turns it into the root. */
LEAN float cbrt(float x) {
    float a = fabs(x), y = as_float(0x54a21e00 - high_product(as_uint(a), 0x55555556));
    float error = fused(-(a * y), y * y, 1);
    y = fused(y * error, fused(error, 2.0f / 9, 1.0f / 3), y);
    float root = x * (y * y);
    error = fused(-fabs(root), y, 1);
    root = fused(root * error, fused(error, 5.0f / 9, 2.0f / 3), root);
    return RARELY(!is_positive_normal(as_uint(a))) ? x + x : root;
}

EACH_VECTOR_WIDTH(VECTOR_OF_1, float, rsqrt)
EACH_VECTOR_WIDTH(VECTOR_OF_1, float, native_recip)
EACH_VECTOR_WIDTH(VECTOR_OF_2, float, native_divide)
EACH_WIDTH(FORWARD, native_rsqrt, rsqrt)
EACH_WIDTH(FORWARD, half_rsqrt, rsqrt)
EACH_WIDTH(FORWARD, native_sqrt, sqrt)
EACH_WIDTH(FORWARD, half_sqrt, sqrt)
