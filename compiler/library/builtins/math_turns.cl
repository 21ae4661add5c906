/* sinpi, cospi and tanpi. libclc's give some zeros and infinities the wrong sign. */
#include "compiler/library/maths.h"

/* sin(pi * |x| + quarters * pi / 2), whose zeros are positive. */
static INLINE float sine_after(float x, uint quarters) {
    if (!is_finite(as_uint(x)))
        return NAN;
    /* From 2^24 on, every float is even. */
    float a = fabs(x) < 0x1p24f ? fabs(x) : 0;
    float halves = __builtin_rintf(a + a), r = fused(halves, -0.5f, a), square = r * r;
    quarters += (uint)halves;

    /* Taylor's series, for r within 1/4 of zero. */
    float y;
    if (quarters & 1) {
        y = POLYNOMIAL(square, -0.025806891f, 0.23533063f, -1.3352628f, 4.0587121f, -4.9348022f, 1);
    } else {
        float p = POLYNOMIAL(square, 0.082145887f, -0.59926453f, 2.5501640f, -5.1677128f);
        y = fused(r, M_PI_F, r * square * p);
    }
    return y == 0 ? 0 : quarters & 2 ? -y : y;
}

BUILTIN float sinpi(float x) {
    float y = sine_after(x, 0);
    return is_nan(as_uint(y)) ? y : as_float(as_uint(y) ^ (as_uint(x) & SIGN));
}

BUILTIN float cospi(float x) {
    return sine_after(x, 1);
}

BUILTIN float tanpi(float x) {
    return sinpi(x) / cospi(x);
}
