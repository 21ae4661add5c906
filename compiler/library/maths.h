/* What the maths functions share. The polynomials are minimax fits, with each coefficient rounded
 * to a float before the next higher ones were fitted again. */
#ifndef HEDDLE_LIBRARY_MATHS_H
#define HEDDLE_LIBRARY_MATHS_H

#include "compiler/library/overloads.h"

/* Stays a call while the optimiser runs, and is inlined afterwards: see opencl/Maths.cpp. Such a
 * function works out the usual case first, and mends the result in a RARELY branch. Its arithmetic
 * can then be shared with other calls, and hoisted from loops. */
#define LEAN __attribute__((overloadable, noinline, section("lean")))

/* Adding this leaves a small number's nearest integer in the low bits. */
#define ROUNDER 0x1.8p23f

/* The polynomial in x with these coefficients, highest power first. */
#define POLYNOMIAL(x, ...)                                                                         \
    ({                                                                                             \
        const float coefficients[] = {__VA_ARGS__};                                                \
        float sum = coefficients[0];                                                               \
        UNROLLED for (uint i = 1; i < sizeof coefficients / sizeof sum; i++) sum =                 \
            fused(sum, x, coefficients[i]);                                                        \
        sum;                                                                                       \
    })

static INLINE inline uint magnitude_of(float x) {
    return as_uint(x) & ~SIGN;
}

/* True for NaN too. */
static INLINE inline bool exceeds(float x, float limit) {
    return magnitude_of(x) > as_uint(limit);
}

/* A number whose sign is clear, with that of `from`. */
static INLINE inline float signed_like(float positive, float from) {
    return as_float(as_uint(positive) | (as_uint(from) & SIGN));
}

/* 2^f within 2.2 ulp, for f within 1/2 of zero. */
static INLINE inline float small_exp2(float f) {
    return POLYNOMIAL(f, 0x1.5aabb2p-10f, 0x1.3cec56p-7f, 0x1.c6babcp-5f, 0x1.ebf9b6p-3f,
                      0x1.62e424p-1f, 1);
}

/* x * 2^n, where `rounded` is n + ROUNDER and the result is normal. */
static INLINE inline float scaled_up(float x, float rounded) {
    return as_float(as_uint(x) + (as_uint(rounded) << FRACTION_BITS));
}

/* Splits a positive normal x into 2^exponent * (1 + f), with 1 + f within a factor of the square
 * root of 2 from 1, and returns f. */
static INLINE inline float split_for_log(float x, float *exponent) {
    int whole = (int)(as_uint(x) - as_uint(M_SQRT1_2_F)) >> FRACTION_BITS;
    *exponent = whole;
    return as_float(as_uint(x) + (uint)whole * -SMALLEST_NORMAL) - 1;
}

/* log2(1 + f) / f, for such an f. */
static INLINE inline float log2_slope(float f) {
    return POLYNOMIAL(f, 0x1.01b9a2p-3f, -0x1.a77feap-3f, 0x1.b94e04p-3f, -0x1.e980a4p-3f,
                      0x1.26dd48p-2f, -0x1.715b7ep-2f, 0x1.ec7366p-2f, -0x1.715472p-1f,
                      0x1.715476p0f);
}

#endif
