/* The native_ and half_ functions. The machine has no instructions for them, so they are the
 * shortest sequences that come within a few ulp, for a limited range in the case of the sines. */
#include "compiler/library/overloads.h"

/* Adding this leaves a small number's nearest integer in the low bits. */
#define ROUNDER 0x1.8p23f

/* 2^(x * (high + low)). The factor comes in two parts to keep large x accurate. */
static INLINE float power_of_two(float x, float high, float low) {
    float rounded = fused(x, high, ROUNDER), whole = rounded - ROUNDER;
    float f = fused(x, high, -whole);
    if (low != 0)
        f = fused(x, low, f);
    float p = POLYNOMIAL(f, 0x1.41fbbcp-13f, 0x1.5f3e54p-10f, 0x1.3b2d4cp-7f, 0x1.c6aee8p-5f,
                         0x1.ebfbdcp-3f, 0x1.62e43p-1f);
    uint bits = as_uint(fused(f, p, 1.0f)) + (as_uint(rounded) << FRACTION_BITS);
    bits = whole > 128 ? INFINITE : smaller(bits, INFINITE);
    bits = whole < -126 || bits < SMALLEST_NORMAL ? 0 : bits;
    return is_nan(as_uint(x)) ? x : as_float(bits);
}

BUILTIN float native_exp2(float x) {
    return power_of_two(x, 1, 0);
}

BUILTIN float native_exp(float x) {
    return power_of_two(x, M_LOG2E_F, 0x1.4ae0cp-26f);
}

BUILTIN float native_exp10(float x) {
    return power_of_two(x, 0x1.a934fp1f, 0x1.2f346ep-24f);
}

BUILTIN float native_log2(float x) {
    /* x = 2^exponent * (1 + f), with 1 + f within a factor of the square root of 2 from 1. */
    uint bits = as_uint(x);
    int exponent = (int)(bits - as_uint(M_SQRT1_2_F)) >> FRACTION_BITS;
    float f = as_float(bits - ((uint)exponent << FRACTION_BITS)) - 1;
    float p = POLYNOMIAL(f, 0x1.01b6c6p-3f, -0x1.a87d02p-3f, 0x1.b9c91cp-3f, -0x1.e95be8p-3f,
                         0x1.26d384p-2f, -0x1.715c4ep-2f, 0x1.ec73d6p-2f, -0x1.71547p-1f,
                         0x1.715476p0f);
    if (!is_positive_normal(bits))
        return is_zero(bits) ? -INFINITY : bits == INFINITE ? x : as_float(HD_ISA_NAN);
    return fused(f, p, exponent);
}

BUILTIN float native_log(float x) {
    return native_log2(x) * M_LN2_F;
}

BUILTIN float native_log10(float x) {
    return native_log2(x) * 0x1.344136p-2f;
}

/* sin(x - turns * pi), negated if the low bit of `parity` is set. The angle is within pi / 2. */
static INLINE float reduced_sine(float x, float turns, float parity) {
    float r = fused(turns, -M_PI_F, x);
    r = fused(turns, 0x1.777a5cp-24f, r);
    r = as_float(as_uint(r) ^ as_uint(parity) << 31);
    float square = r * r;
    float p = POLYNOMIAL(square, 0x1.5d56b4p-19f, -0x1.9f6908p-13f, 0x1.110ebp-7f, -0x1.55554ap-3f);
    return fused(r * square, p, r);
}

BUILTIN float native_sin(float x) {
    float rounded = fused(x, M_1_PI_F, ROUNDER);
    return reduced_sine(x, rounded - ROUNDER, rounded);
}

BUILTIN float native_cos(float x) {
    float rounded = fused(x, M_1_PI_F, 0.5f) + ROUNDER;
    return reduced_sine(x, rounded - ROUNDER - 0.5f, rounded);
}

BUILTIN float native_tan(float x) {
    return native_sin(x) / native_cos(x);
}

/* A logarithm and an exponential lose too much for large powers. */
BUILTIN float native_powr(float x, float y) {
    return powr(x, y);
}
EACH_VECTOR_WIDTH(VECTOR_OF_2, float, native_powr)

/* half_sin and its kin must hold to 2^16, where the native reduction is too coarse. */
#define NATIVE(name, for_half)                                                                     \
    EACH_VECTOR_WIDTH(VECTOR_OF_1, float, native_##name) EACH_WIDTH(FORWARD, half_##name, for_half)
NATIVE(exp, native_exp)
NATIVE(exp2, native_exp2)
NATIVE(exp10, native_exp10)
NATIVE(log, native_log)
NATIVE(log2, native_log2)
NATIVE(log10, native_log10)
NATIVE(sin, sin)
NATIVE(cos, cos)
NATIVE(tan, tan)

#define HALF_POWR(width, unused)                                                                   \
    BUILTIN float##width half_powr(float##width x, float##width y) {                               \
        return powr(x, y);                                                                         \
    }
EACH_WIDTH(HALF_POWR, )
