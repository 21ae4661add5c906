/* Floats as their bits, and the pieces of arithmetic that several helpers share. */
#ifndef HEDDLE_LIBRARY_BITS_H
#define HEDDLE_LIBRARY_BITS_H

#include "heddle_hw.h"

#define INLINE __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))

/* For the operands that a short sequence does not serve. */
#define RARELY(condition) __builtin_expect(condition, false)
#define RARE __attribute__((noinline, cold, const))
/* A helper's integer code, which is all that a board without an FPU runs. */
#if HAS_FPU
#define EXACT_ROUTINE RARE
#else
#define EXACT_ROUTINE OUT_OF_LINE
#endif

#define fused __builtin_fmaf

#define SIGN 0x80000000u
#define INFINITE 0x7f800000u
#define ONE 0x3f800000u
#define FRACTION 0x007fffffu
#define SMALLEST_NORMAL 0x00800000u
#define FRACTION_BITS 23
#define BIAS 127

static INLINE inline int exponent_of(uint x) {
    return x >> FRACTION_BITS & 0xff;
}

/* With its leading one in bit 31. */
static INLINE inline uint significand_of(uint x) {
    return x << 8 | SIGN;
}

static INLINE inline bool is_zero(uint x) {
    return (x & INFINITE) == 0;
}

static INLINE inline bool is_finite(uint x) {
    return (x & INFINITE) != INFINITE;
}

static INLINE inline bool is_normal(uint x) {
    return (uint)(exponent_of(x) - 1) < 254;
}

static INLINE inline bool is_positive_normal(uint x) {
    return x - SMALLEST_NORMAL < INFINITE - SMALLEST_NORMAL;
}

static INLINE inline bool is_nan(uint x) {
    return (x & ~SIGN) > INFINITE;
}

static INLINE inline uint smaller(uint x, uint y) {
    return x < y ? x : y;
}

static INLINE inline uint larger(uint x, uint y) {
    return x > y ? x : y;
}

static INLINE inline uint high_product(uint x, uint y) {
    return (ulong)x * y >> 32;
}

/* Rounds to nearest even, as docs/reference/isa.md says. The significand's leading one is bit 30,
 * and its bit 0 is set if anything was lost below it. The exponent is biased, and may be out of
 * range. */
static INLINE inline uint pack(uint sign, int exponent, uint significand) {
    uint rounded = (significand + 0x3f + (significand >> 7 & 1)) >> 7;
    uint magnitude =
        smaller((smaller(exponent, 255) << FRACTION_BITS) - SMALLEST_NORMAL + rounded, INFINITE);
    return exponent < 0 || magnitude < SMALLEST_NORMAL ? sign : sign | magnitude;
}

/* The same for any significand but 0. The exponent is that of its bit 63. */
static INLINE inline uint pack_wide(uint sign, int exponent, ulong significand) {
    int zeros = __builtin_clzl(significand);
    significand <<= zeros;
    return pack(sign, exponent - zeros, (uint)(significand >> 33) | (significand << 31 != 0));
}

/* Moderate numbers have magnitudes in [2^-62, 2^63), where no step of a division or a root can
 * overflow or underflow. */
#define MODERATE_FIRST ((uint)HD_ISA_FIRST_MODERATE << FRACTION_BITS)
#define MODERATE_SPAN ((HD_ISA_LAST_MODERATE + 1u - HD_ISA_FIRST_MODERATE) << FRACTION_BITS)

static INLINE inline bool is_positive_moderate(uint x) {
    return x - MODERATE_FIRST < MODERATE_SPAN;
}

/* Under twice the span for a moderate number of either sign. */
static INLINE inline uint moderation(uint x) {
    return (x - MODERATE_FIRST) << 1;
}

static INLINE inline bool are_moderate(uint x, uint y) {
    return larger(moderation(x), moderation(y)) < MODERATE_SPAN << 1;
}

/* Whether the magnitude is from 2^-126 to 2^125. */
static INLINE inline bool has_reciprocal(uint x) {
    return (x & ~SIGN) - SMALLEST_NORMAL < as_uint(0x1p125f) - SMALLEST_NORMAL;
}

/* 1 / x within an ulp, for such a number. Negating the exponent gives four bits,
 * a cubic step thirteen and Newton's step the rest. */
static INLINE inline float float_reciprocal(float x) {
    float estimate = as_float(0x7ef311c7 - as_uint(x));
    float error = fused(-estimate, x, 1.0f);
    estimate = fused(estimate, fused(error, error, error), estimate);
    return fused(estimate, fused(-estimate, x, 1.0f), estimate);
}

/* About 0.82 / sqrt(x), from halving and negating the exponent. */
static INLINE inline float inverse_root_estimate(float x) {
    return as_float(0x5f111e02 - (as_uint(x) >> 1));
}

/* The factor that takes that estimate to 1 / sqrt(x), within 2^-15. It is a minimax parabola, and
 * the estimate's scale is the one that makes its leading coefficient 1. */
static INLINE inline float root_correction(float x, float estimate) {
    float t = fused(x * estimate, estimate, -0x1.206ccap0f);
    return fused(t, t, 0x1.035ed4p0f);
}

/* Half of a number whose half is normal, without the FPU. */
static INLINE inline float halved(float x) {
    return as_float(as_uint(x) - SMALLEST_NORMAL);
}

/* 1 / sqrt(x) within 1.1 ulp, for a positive normal x. */
static INLINE inline float inverse_root(float x) {
    float estimate = inverse_root_estimate(x);
    float y = estimate * root_correction(x, estimate);
    return fused(halved(y), fused(-(x * y), y, 1), y);
}

/* 2^63 / divisor, or up to 6 less, for a divisor with bit 31 set. A straight line gives four bits,
 * and each of Newton's steps doubles them. */
static INLINE inline uint reciprocal(uint divisor) {
    uint estimate = 0x69696969 - high_product(divisor, 0xf0f0f0f0);
#pragma unroll
    for (int step = 0; step < 3; step++)
        estimate = high_product(estimate, ~high_product(divisor, estimate)) << 1;
    return estimate;
}

#endif
