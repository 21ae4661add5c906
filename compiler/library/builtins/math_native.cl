/* The native_ and half_ functions. Most are the full ones, which are as short as any that come
 * within a few ulp. The sines are shorter for a limited range. */
#include "compiler/library/maths.h"

/* sin(x - turns * pi), negated if the low bit of `parity` is set. The angle is within pi / 2. */
static INLINE float reduced_sine(float x, float turns, float parity) {
    float r = fused(turns, -M_PI_F, x);
    r = fused(turns, 0x1.777a5cp-24f, r);
    r = as_float(as_uint(r) ^ as_uint(parity) << 31);
    float square = r * r;
    float p = POLYNOMIAL(square, 0x1.5d56b4p-19f, -0x1.9f6908p-13f, 0x1.110ebp-7f, -0x1.55554ap-3f);
    return fused(r * square, p, r);
}

LEAN float native_sin(float x) {
    float rounded = fused(x, M_1_PI_F, ROUNDER);
    return reduced_sine(x, rounded - ROUNDER, rounded);
}

LEAN float native_cos(float x) {
    float rounded = fused(x, M_1_PI_F, 0.5f) + ROUNDER;
    return reduced_sine(x, rounded - ROUNDER - 0.5f, rounded);
}

EACH_VECTOR_WIDTH(VECTOR_OF_1, float, native_sin)
EACH_VECTOR_WIDTH(VECTOR_OF_1, float, native_cos)

/* half_sin and half_cos must hold to 2^16, where the native reduction is too coarse. */
EACH_WIDTH(FORWARD, half_sin, sin)
EACH_WIDTH(FORWARD, half_cos, cos)

#define AS_IN_FULL(name) EACH_WIDTH(FORWARD, native_##name, name) EACH_WIDTH(FORWARD, half_##name, name)
AS_IN_FULL(exp)
AS_IN_FULL(exp2)
AS_IN_FULL(exp10)
AS_IN_FULL(log)
AS_IN_FULL(log2)
AS_IN_FULL(log10)
AS_IN_FULL(tan)

#define POWR(width, name)                                                                          \
    BUILTIN float##width name(float##width x, float##width y) {                                    \
        return powr(x, y);                                                                         \
    }
EACH_WIDTH(POWR, native_powr)
EACH_WIDTH(POWR, half_powr)
