/* The maths functions of doubles for which libclc misses OpenCL's error bounds or special values. */
#include "compiler/library/double.h"
#include "compiler/library/overloads.h"

/* ---- Those that are wrong only in the sign of a zero ---- */

#define MEND(name, symbol, result)                                                                 \
    double libclc_##name(double x) __asm__(symbol ".libclc");                                      \
    BUILTIN double name(double x) {                                                                \
        double y = libclc_##name(x);                                                               \
        return d_is_zero(as_ulong(y)) ? result : y;                                                \
    }
MEND(atan, "_Z4atand", copysign(0.0, x))
MEND(atanpi, "_Z6atanpid", copysign(0.0, x))
MEND(cospi, "_Z5cospid", 0)
MEND(erf, "_Z3erfd", x)
MEND(expm1, "_Z5expm1d", x)
MEND(sin, "_Z3sind", x)
MEND(sinpi, "_Z5sinpid", copysign(0.0, x))
MEND(tan, "_Z3tand", x)
MEND(tanpi, "_Z5tanpid", copysign(0.0, x) * cospi(x))

double libclc_sincos(double x, double *cosine) __asm__("_Z6sincosdPd.libclc");

#define SINCOS(space)                                                                              \
    BUILTIN double sincos(double x, space double *cosine) {                                        \
        double own, sine = libclc_sincos(x, &own);                                                 \
        *cosine = own;                                                                             \
        return d_is_zero(as_ulong(x)) ? x : sine;                                                  \
    }
SINCOS(private)
SINCOS(global)
SINCOS(local)

/* ---- Work on bits ---- */

BUILTIN double ldexp(double x, int power) {
    ulong bits = as_ulong(x);
    if (!d_is_ordinary(bits))
        return x;
    struct parts p = parts_of(bits);
    return as_double(d_pack(bits & D_SIGN, add_sat(p.exponent, max(power, -9999)), p.significand << 10));
}

BUILTIN double nextafter(double x, double y) {
    if (isunordered(x, y))
        return NAN;
    if (x == y || x == 0)
        return x == y ? y : copysign(as_double(1ul), y);
    return as_double(as_ulong(x) + ((x < y) == (x > 0) ? 1 : -1));
}

BUILTIN double nan(ulong code) {
    return as_double(D_NAN | (code & D_FRACTION));
}

#define OF_VECTORS(width, unused)                                                                  \
    VECTOR_OF_2(width, double, nextafter)                                                          \
    BUILTIN double##width nan(ulong##width code) BY_ELEMENT(width, double, nan(code[i]))           \
    BUILTIN double##width ldexp(double##width x, int##width power)                                 \
        BY_ELEMENT(width, double, ldexp(x[i], power[i]))                                           \
    BUILTIN double##width ldexp(double##width x, int power)                                        \
        BY_ELEMENT(width, double, ldexp(x[i], power))
EACH_VECTOR_WIDTH(OF_VECTORS, )

/* ---- Remainders ---- */

/* Long division of the magnitudes, a bit at a time. Keeps the quotient's low bits. */
static OUT_OF_LINE double divide(double x, double y, uint *quotient) {
    *quotient = 0;
    if (!d_is_finite(as_ulong(x)) || !(fabs(y) > 0))
        return NAN;
    if (fabs(x) < fabs(y))
        return fabs(x);
    struct parts a = parts_of(as_ulong(x)), b = parts_of(as_ulong(y));
    ulong rest = a.significand;
    uint bits = 0;
    for (int left = a.exponent - b.exponent; left >= 0; left--) {
        bool fits = rest >= b.significand;
        rest = (fits ? rest - b.significand : rest) << 1;
        bits = 2 * bits + fits;
    }
    *quotient = bits;
    return rest ? as_double(d_normalise(0, b.exponent + 9, rest)) : 0;
}

BUILTIN double fmod(double x, double y) {
    uint quotient;
    return copysign(divide(x, y, &quotient), x);
}

BUILTIN double remquo(double x, double y, int *signed_quotient) {
    uint quotient;
    double rest = divide(x, y, &quotient), beyond = fabs(y) - rest;
    if (rest > beyond || (rest == beyond && quotient % 2))
        rest = -beyond, quotient++;
    *signed_quotient = signbit(x) == signbit(y) ? quotient % 128 : -(quotient % 128);
    return signbit(x) ? -rest : rest;
}

#define REMQUO(space)                                                                              \
    BUILTIN double remquo(double x, double y, space int *quotient) {                               \
        int own;                                                                                   \
        double rest = remquo(x, y, &own);                                                          \
        *quotient = own;                                                                           \
        return rest;                                                                               \
    }
REMQUO(global)
REMQUO(local)

BUILTIN double remainder(double x, double y) {
    int quotient;
    return remquo(x, y, &quotient);
}

/* ---- The others ---- */

/* A Chebyshev fit of (1 / gamma(1 + f) - 1) / f, for f within 1/2 of zero. */
static constant double inverse_gamma[] = {
    0x1.5ec1275340197p-28, 0x1.5372033fab1cbp-28, -0x1.b9af0d0892934p-23, 0x1.3045d6e44720dp-20,
    -0x1.4faca92f845e7p-20, -0x1.51cef9e68440bp-16, 0x1.0c8a78a9e1af1p-13,
    -0x1.c364fccf31d2ap-13, -0x1.317112cdf1782p-10, 0x1.d919c527225ddp-8, -0x1.3b4af284842acp-7,
    -0x1.59af103c33358p-5, 0x1.5512320b43fbfp-3, -0x1.5815e8fa27070p-5, -0x1.4fcf4026afa2ep-1,
    0x1.2788cfc6fb619p-1};

/* Steps from gamma(1 + f), as that of floats does. */
BUILTIN double tgamma(double x) {
    double whole = rint(x), f = whole == 0 ? x : x - whole;
    if (isnan(x) || (x < 0 && x == whole))
        return NAN;
    if (x > 172)
        return INFINITY;
    if (x < -190)
        return (long)floor(x) & 1 ? -0.0 : 0.0;
    double inverse = 0;
    for (uint i = 0; i < sizeof inverse_gamma / sizeof inverse; i++)
        inverse = fma(inverse, f, inverse_gamma[i]);
    inverse = fma(inverse, f, 1.0);
    if (whole == 0)
        return 1 / inverse / f;

    int n = whole;
    double scale = abs(n) > 100 ? 0x1p-512 : 1, high = scale, low = 0;
    for (int k = min(n, 1); k < max(n, 1); k++) {
        double factor = f + k, next = high * factor;
        low = fma(low, factor, fma(high, factor, -next));
        high = next;
    }
    return n > 0 ? (high + low) / inverse / scale : scale / ((high + low) * inverse);
}

#define FRACT(space)                                                                               \
    BUILTIN double fract(double x, space double *whole) {                                          \
        ulong bits = as_ulong(x);                                                                  \
        double fraction = fmin(x - (*whole = floor(x)), 0x1.fffffffffffffp-1);                     \
        return d_is_ordinary(bits) ? fraction : d_is_nan(bits) ? x : as_double(bits & D_SIGN);     \
    }
FRACT(private)
FRACT(global)
FRACT(local)
