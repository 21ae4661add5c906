/* The maths functions for which libclc misses OpenCL's error bounds or special values. */
#include "compiler/library/maths.h"

/* With q = (a - 2) / (a + 2), erfc(a) * exp(a^2) * (1 + 2a) is close to a polynomial in q. */
BUILTIN float erfc(float x) {
    if (is_nan(as_uint(x)))
        return x;
    float a = as_float(smaller(as_uint(x) & ~SIGN, as_uint(10.0f)));
    float q = (a - 2) / (a + 2);
    float p = POLYNOMIAL(q, -0x1.a587f2p-12f, -0x1.43273ep-10f, 0x1.58549p-10f, 0x1.1aec34p-7f,
                         -0x1.081632p-7f, -0x1.bc0c1cp-5f, 0x1.4ffc2ap-3f, -0x1.54084p-3f,
                         -0x1.7bf614p-4f, 0x1.1ba03ap-2f);
    float scaled = (1 + p) / fused(2, a, 1);
    /* The exponential would magnify the rounding of the square. */
    float square = a * a;
    scaled = fused(scaled, fused(-a, a, square), scaled);
    float tail = scaled * exp(-square);
    return x < 0 ? 2 - tail : tail;
}

/* Steps from gamma(1 + f), for the f within 1/2 of zero, by gamma(x + 1) = x * gamma(x). Each factor
 * is exact, and the product keeps its rounding errors in a second float. */
BUILTIN float tgamma(float x) {
    float whole = __builtin_rintf(x), f = whole == 0 ? x : x - whole;
    if (is_nan(as_uint(x)) || (x < 0 && x == whole))
        return NAN;
    if (x > 36)
        return INFINITY;
    if (x < -43)
        return (int)__builtin_floorf(x) & 1 ? -0.0f : 0.0f;
    float p = POLYNOMIAL(f, -0x1.15cc1ep-10f, 0x1.d1075p-8f, -0x1.3c44eep-7f, -0x1.597f68p-5f,
                         0x1.5513f2p-3f, -0x1.581912p-5f, -0x1.4fcf44p-1f, 0x1.2788dp-1f);
    float inverse = fused(f, p, 1);
    if (whole == 0)
        return 1 / inverse / f;

    /* A long product is scaled down, so that it overflows no sooner than the result. */
    int n = whole;
    float scale = abs(n) > 20 ? 0x1p-64f : 1, high = scale, low = 0;
    for (int k = min(n, 1); k < max(n, 1); k++) {
        float factor = f + k, next = high * factor;
        low = fused(low, factor, fused(high, factor, -next));
        high = next;
    }
    float product = high + low;
    return n > 0 ? product / inverse * (abs(n) > 20 ? 0x1p64f : 1) : scale / (product * inverse);
}

/* libclc's gives +0 for -infinity. */
LEAN float __fraction(float x, float below) {
    uint bits = as_uint(x), result = smaller(as_uint(x - below), as_uint(0x1.fffffep-1f));
    if (RARELY(!is_normal(bits)))
        result = is_nan(bits) ? bits : bits & SIGN;
    return as_float(result);
}

#define FRACT(space)                                                                               \
    BUILTIN float fract(float x, space float *whole) {                                             \
        return __fraction(x, *whole = __builtin_floorf(x));                                    \
    }
FRACT(private)
FRACT(global)
FRACT(local)

/* Becomes a helper, since the boards are best served by different code. */
BUILTIN float fmod(float x, float y) {
    return __builtin_fmodf(x, y);
}

/* libclc's compare floats, which takes any two denormals for equal. */
#define BY_MAGNITUDE(name, relation, otherwise) \
    BUILTIN float name(float x, float y) { \
        uint a = magnitude_of(x), b = magnitude_of(y); \
        return a == b || is_nan(larger(a, b)) ? otherwise(x, y) : a relation b ? x : y; \
    } \
    EACH_VECTOR_WIDTH(VECTOR_OF_2, float, name)
BY_MAGNITUDE(minmag, <, __builtin_fminf)
BY_MAGNITUDE(maxmag, >, __builtin_fmaxf)
