/* Exponentials and logarithms, and the functions that are made of them. */
#include "compiler/library/maths.h"

/* What M_LOG2E_F lacks. */
#define LOG2E_LOW 0x1.4ae0cp-26f

/* x * (high + low) less its nearest integer, which is in the low bits of `rounded`. The factor comes
 * in two parts to keep large x accurate. */
static INLINE float reduce(float x, float high, float low, float *rounded) {
    *rounded = fused(x, high, ROUNDER);
    float f = fused(x, high, -(*rounded - ROUNDER));
    return low != 0 ? fused(x, low, f) : f;
}

/* (2^f - 1) / f, for f within 1/2 of zero. */
static INLINE float exp2_slope(float f) {
    return POLYNOMIAL(f, 0x1.4298dap-13f, 0x1.5ef138p-10f, 0x1.3b2c3cp-7f, 0x1.c6afa4p-5f,
                      0x1.ebfbdep-3f, 0x1.62e43p-1f);
}

/* 2^(x * (high + low)), which is normal from `least` to `most`. A large factor magnifies the rounding
 * of x itself, which tests count against the function, so it gets the longer polynomial. */
static INLINE float exponential(float x, float high, float low, float least, float most) {
    float rounded, f = reduce(x, high, low, &rounded);
    float result = scaled_up(high > 2 ? fused(f, exp2_slope(f), 1) : small_exp2(f), rounded);
    if (RARELY(exceeds(x, -least)))
        result = !(x <= most) ? x + INFINITY : (int)as_uint(x) < 0 ? 0 : result;
    return result;
}

LEAN float exp2(float x) {
    return exponential(x, 1, 0, -126, 0x1.fffffep6f);
}

LEAN float exp(float x) {
    return exponential(x, M_LOG2E_F, LOG2E_LOW, -0x1.5d589ep6f, 0x1.62e42ep6f);
}

LEAN float exp10(float x) {
    return exponential(x, 0x1.a934fp1f, 0x1.2f346ep-24f, -0x1.2f703p5f, 0x1.344134p5f);
}

static INLINE float logarithm(float x, float usual) {
    uint bits = as_uint(x);
    if (RARELY(!is_positive_normal(bits)))
        return is_zero(bits) ? -INFINITY : bits == INFINITE ? x : as_float(HD_ISA_NAN);
    return usual;
}

LEAN float log2(float x) {
    float exponent, f = split_for_log(x, &exponent);
    return logarithm(x, fused(f, log2_slope(f), exponent));
}

/* log(1 + f), for the f of split_for_log. */
static INLINE float small_log1p(float f) {
    float p = POLYNOMIAL(f, 0x1.6a48acp-4f, -0x1.254cb8p-3f, 0x1.30c164p-3f, -0x1.5342aap-3f,
                         0x1.98e43ap-3f, -0x1.00059ap-2f, 0x1.5556cp-2f, -0x1.fffff6p-2f);
    return fused(f * f, p, f);
}

LEAN float log(float x) {
    float exponent, f = split_for_log(x, &exponent);
    return logarithm(x, fused(exponent, M_LN2_F, small_log1p(f)));
}

/* f is worked out again from x, since 1 + x has lost its low bits. */
LEAN float log1p(float x) {
    float sum = x + 1, exponent, f = split_for_log(sum, &exponent);
    float scale = as_float(ONE - (as_uint(sum) - as_uint(f + 1)));
    f = exceeds(x, 0x1p24f) ? f : fused(x, scale, scale - 1);
    return logarithm(sum, __builtin_copysignf(fused(exponent, M_LN2_F, small_log1p(f)), x));
}

LEAN float log10(float x) {
    float exponent, f = split_for_log(x, &exponent);
    float p = POLYNOMIAL(f, 0x1.254876p-5f, -0x1.0031fcp-4f, 0x1.0d4dcp-4f, -0x1.26b904p-4f,
                         0x1.62b1e4p-4f, -0x1.bcbe28p-4f, 0x1.287d7ep-3f, -0x1.bcb7bp-3f,
                         0x1.bcb7bp-2f);
    return logarithm(x, fused(exponent, 0x1.344136p-2f, f * p));
}

/* 2^(x * (high + low)) - 1, for a product within 126 of zero. */
static INLINE float exp2_less_one(float x, float high, float low) {
    float rounded, f = reduce(x, high, low, &rounded);
    float scale = scaled_up(1, rounded);
    return fused(f * exp2_slope(f), scale, scale - 1);
}

/* The magnitude of x, up to where an odd function has reached 1. */
static INLINE float limited(float x, float limit) {
    return as_float(smaller(magnitude_of(x), as_uint(limit)));
}

/* Up to here, exp(x) has a reciprocal. */
#define LARGEST_HYPERBOLIC 80.0f

/* exp(|x|) / 2, beyond that. */
static RARE float far_hyperbolic(float x) {
    float rounded, f = reduce(fabs(x), M_LOG2E_F, LOG2E_LOW, &rounded);
    return exceeds(x, 90) ? fabs(x) + INFINITY : scaled_up(small_exp2(f), rounded - 4) * 8;
}

LEAN float cosh(float x) {
    float rounded, f = reduce(fabs(x), M_LOG2E_F, LOG2E_LOW, &rounded);
    float whole = scaled_up(small_exp2(f), rounded);
    float result = fused(float_reciprocal(whole), 0.5f, halved(whole));
    return RARELY(exceeds(x, LARGEST_HYPERBOLIC)) ? far_hyperbolic(x) : result;
}

/* With t = exp(a) - 1, sinh(a) is (t + t / (t + 1)) / 2. */
LEAN float sinh(float x) {
    float t = exp2_less_one(fabs(x), M_LOG2E_F, LOG2E_LOW);
    float result = fused(t, float_reciprocal(t + 1), t) * 0.5f;
    return signed_like(RARELY(exceeds(x, LARGEST_HYPERBOLIC)) ? far_hyperbolic(x) : result, x);
}

/* With t = exp(-2a) - 1, tanh(a) is -t / (t + 2). */
LEAN float tanh(float x) {
    float t = exp2_less_one(limited(x, 10), -2 * M_LOG2E_F, 0);
    float result = __builtin_copysignf(t * float_reciprocal(t + 2), x);
    return is_nan(as_uint(x)) ? x : result;
}

/* log2(1 - erf(a)) / a is close to a polynomial. */
LEAN float erf(float x) {
    float a = limited(x, 4);
    float p = POLYNOMIAL(a, 0x1.2f37e2p-13f, -0x1.8a35cap-11f, -0x1.a31144p-10f, 0x1.d59ba6p-6f,
                         -0x1.303864p-3f, -0x1.d63b7ep-1f, -0x1.a0be8ap0f);
    float result = __builtin_copysignf(exp2_less_one(a, p, 0), x);
    return is_nan(as_uint(x)) ? x : result;
}
