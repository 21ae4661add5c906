#include "tests/unit/compiler/accuracy.h"

#include <float.h>
#include <math.h>

bool is_within(float got, real expected, real ulps) {
    if (isnan(expected) || isnan(got))
        return isnan(expected) && isnan(got);
    if (got == (float)expected)
        return true;
    real nearest = fmaxl(fminl(fabsl(expected), FLT_MAX), FLT_MIN);
    real tolerance = ldexpl(ulps, ilogbl(nearest) - 23);
    if (got == 0)
        return fabsl(expected) < FLT_MIN + tolerance;
    return fabsl((isinf(got) ? copysignl(0x1p128L, got) : got) - expected) <= tolerance;
}

bool is_double_within(double got, real expected, real ulps) {
    if (isnan(expected) || isnan(got))
        return isnan(expected) && isnan(got);
    real nearest = fmaxl(fminl(fabsl(expected), DBL_MAX), DBL_MIN);
    /* The reference has eleven more bits, and is rounded too. */
    real tolerance = ldexpl(ulps * (1 + 0x1p-9L), ilogbl(nearest) - 52);
    return got == (double)expected ||
           fabsl((isinf(got) ? copysignl(0x1p1024L, got) : got) - expected) <= tolerance;
}

real reading(wide bits, int choice) {
    float value = float_of(bits);
    return fpclassify(value) != FP_SUBNORMAL || choice == 0 ? value : choice == 1 ? 0.0F : -0.0F;
}
