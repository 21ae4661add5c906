/* The long maths functions at vector widths, as calls to the scalar ones. libclc's have a copy of
 * the code for each element, and some would not fit the instruction cache or the smaller board. */
#include "compiler/library/overloads.h"

#define UNARY(name) EACH_VECTOR_WIDTH(VECTOR_OF_1, real, name)
#define BINARY(name) EACH_VECTOR_WIDTH(VECTOR_OF_2, real, name)
#define WITH_INVERSES(name) UNARY(name) UNARY(name##h) UNARY(name##pi)                             \
    UNARY(a##name) UNARY(a##name##h) UNARY(a##name##pi)

WITH_INVERSES(sin)
WITH_INVERSES(cos)
WITH_INVERSES(tan)
UNARY(cbrt)
UNARY(erf)
UNARY(erfc)
UNARY(exp)
UNARY(exp2)
UNARY(exp10)
UNARY(expm1)
UNARY(lgamma)
UNARY(log)
UNARY(log2)
UNARY(log10)
UNARY(log1p)
UNARY(tgamma)
BINARY(atan2)
BINARY(atan2pi)
BINARY(fmod)
BINARY(hypot)
BINARY(pow)
BINARY(powr)
BINARY(remainder)

#define WITH_INTEGER(width, name)                                                                  \
    BUILTIN real##width name(real##width x, int##width n)                                        \
        BY_ELEMENT(width, real, name(x[i], n[i]))
EACH_VECTOR_WIDTH(WITH_INTEGER, pown)
EACH_VECTOR_WIDTH(WITH_INTEGER, rootn)

/* `call` stores its second result in `part`. */
#define TWO_RESULTS(width, type, call)                                                             \
    {                                                                                              \
        real##width first;                                                                        \
        type##width other;                                                                         \
        UNROLLED for (int i = 0; i < width; i++) {                                                 \
            type part;                                                                             \
            first[i] = call;                                                                       \
            other[i] = part;                                                                       \
        }                                                                                          \
        *second = other;                                                                           \
        return first;                                                                              \
    }
#define WITH_POINTER(width, space)                                                                 \
    BUILTIN real##width sincos(real##width x, space real##width *second)                        \
        TWO_RESULTS(width, real, sincos(x[i], &part))                                             \
    BUILTIN real##width fract(real##width x, space real##width *second)                         \
        TWO_RESULTS(width, real, fract(x[i], &part))                                              \
    BUILTIN real##width lgamma_r(real##width x, space int##width *second)                        \
        TWO_RESULTS(width, int, lgamma_r(x[i], &part))                                             \
    BUILTIN real##width remquo(real##width x, real##width y, space int##width *second)          \
        TWO_RESULTS(width, int, remquo(x[i], y[i], &part))
EACH_VECTOR_WIDTH(WITH_POINTER, private)
EACH_VECTOR_WIDTH(WITH_POINTER, global)
EACH_VECTOR_WIDTH(WITH_POINTER, local)
