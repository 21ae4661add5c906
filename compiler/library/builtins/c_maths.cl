/* The maths functions of the C library, which Clang's __builtin_ functions call. */
#include "compiler/library/overloads.h"

/* Those of doubles have the very names of OpenCL's, so the symbol is given apart. */
#ifdef cl_khr_fp64
#define SUFFIX ""
#else
#define SUFFIX "f"
#endif
#define DEFINE(result, name, ...)                                                                  \
    result c_##name(__VA_ARGS__) __asm__(#name SUFFIX);                                            \
    result c_##name(__VA_ARGS__)

#define UNARY(name)                                                                                \
    DEFINE(real, name, real x) {                                                                   \
        return name(x);                                                                            \
    }
#define BINARY(name)                                                                               \
    DEFINE(real, name, real x, real y) {                                                           \
        return name(x, y);                                                                         \
    }
#define WITH_INVERSES(name) UNARY(name) UNARY(name##h) UNARY(a##name) UNARY(a##name##h)
#define TO_INTEGER(name, rounding)                                                                 \
    DEFINE(long, name, real x) {                                                                   \
        return rounding(x);                                                                        \
    }

WITH_INVERSES(sin)
WITH_INVERSES(cos)
WITH_INVERSES(tan)
UNARY(cbrt)
UNARY(ceil)
UNARY(erf)
UNARY(erfc)
UNARY(exp)
UNARY(exp2)
UNARY(exp10)
UNARY(expm1)
UNARY(fabs)
UNARY(floor)
UNARY(lgamma)
UNARY(log)
UNARY(log2)
UNARY(log10)
UNARY(log1p)
UNARY(logb)
UNARY(rint)
UNARY(round)
UNARY(sqrt)
UNARY(tgamma)
UNARY(trunc)
BINARY(atan2)
BINARY(copysign)
BINARY(fdim)
BINARY(fmax)
BINARY(fmin)
BINARY(fmod)
BINARY(hypot)
BINARY(nextafter)
BINARY(pow)
BINARY(remainder)
TO_INTEGER(lrint, rint)
TO_INTEGER(llrint, rint)
TO_INTEGER(lround, round)
TO_INTEGER(llround, round)

DEFINE(real, fma, real x, real y, real z) {
    return fma(x, y, z);
}

DEFINE(real, frexp, real x, int *exponent) {
    return frexp(x, exponent);
}

DEFINE(int, ilogb, real x) {
    return ilogb(x);
}

DEFINE(real, ldexp, real x, int exponent) {
    return ldexp(x, exponent);
}

DEFINE(real, modf, real x, real *whole) {
    return modf(x, whole);
}

DEFINE(real, powi, real x, int power) {
    return pown(x, power);
}

DEFINE(real, remquo, real x, real y, int *quotient) {
    return remquo(x, y, quotient);
}

DEFINE(real, scalbn, real x, int exponent) {
    return ldexp(x, exponent);
}

DEFINE(real, scalbln, real x, long exponent) {
    return ldexp(x, convert_int_sat(exponent));
}
