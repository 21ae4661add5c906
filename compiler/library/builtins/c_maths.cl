/* The float functions of the C library, which Clang's __builtin_ functions call. */

#define UNARY(name)                                                                                \
    float name##f(float x) {                                                                       \
        return name(x);                                                                            \
    }
#define BINARY(name)                                                                               \
    float name##f(float x, float y) {                                                              \
        return name(x, y);                                                                         \
    }
#define WITH_INVERSES(name) UNARY(name) UNARY(name##h) UNARY(a##name) UNARY(a##name##h)
#define TO_INTEGER(name, rounding)                                                                 \
    long name##f(float x) {                                                                        \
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

float fmaf(float x, float y, float z) {
    return fma(x, y, z);
}

float frexpf(float x, int *exponent) {
    return frexp(x, exponent);
}

int ilogbf(float x) {
    return ilogb(x);
}

float ldexpf(float x, int exponent) {
    return ldexp(x, exponent);
}

float modff(float x, float *whole) {
    return modf(x, whole);
}

float powif(float x, int power) {
    return pown(x, power);
}

float remquof(float x, float y, int *quotient) {
    return remquo(x, y, quotient);
}

float scalbnf(float x, int exponent) {
    return ldexp(x, exponent);
}

float scalblnf(float x, long exponent) {
    return ldexp(x, convert_int_sat(exponent));
}
