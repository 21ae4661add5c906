/* Half precision as a storage format. Its denormals are kept, as OpenCL demands. */
#ifndef HEDDLE_LIBRARY_HALF_H
#define HEDDLE_LIBRARY_HALF_H

#include "compiler/library/bits.h"

#define HALF_INFINITE 0x7c00
#define HALF_QUIET 0x0200
#define HALF_FRACTION_BITS 10
#define HALF_SHIFT (FRACTION_BITS - HALF_FRACTION_BITS)
#define HALF_BIAS 15

enum rounding { ROUND, ROUND_rte = ROUND, ROUND_rtz, ROUND_rtp, ROUND_rtn };

/* Turns the exponent of a normal half, once it is in a float's place, into the float's. */
#define REBIAS ((BIAS - HALF_BIAS) << FRACTION_BITS)

static inline float half_to_float(uint bits) {
    uint magnitude = bits & 0x7fff, result = (magnitude << HALF_SHIFT) + REBIAS;
    if (RARELY(magnitude - (1 << HALF_FRACTION_BITS) >= HALF_INFINITE - (1 << HALF_FRACTION_BITS)))
        result =
            magnitude >= HALF_INFINITE ? result | INFINITE : as_uint((float)magnitude * 0x1p-24f);
    return as_float(result | (bits << 16 & SIGN));
}

static inline uint float_to_half(float value, enum rounding mode) {
    uint x = as_uint(value), sign = (x & SIGN) >> 16;
    uint normal = (x & ~SIGN) - REBIAS;
    if (mode == ROUND_rte &&
        !RARELY(normal - SMALLEST_NORMAL >= (HALF_INFINITE << HALF_SHIFT) - SMALLEST_NORMAL))
        return sign | (normal + (1 << (HALF_SHIFT - 1)) - 1 + (x >> HALF_SHIFT & 1)) >> HALF_SHIFT;
    if (!is_finite(x))
        return sign | HALF_INFINITE | (is_nan(x) ? HALF_QUIET : 0);

    int exponent = exponent_of(x) - BIAS + HALF_BIAS - 1;
    uint shift = smaller(exponent < 0 ? HALF_SHIFT - exponent : HALF_SHIFT, 31);
    uint significand = exponent_of(x) ? significand_of(x) >> 8 : x & FRACTION;
    uint below = (1u << shift) - 1;
    bool away = mode == (sign ? ROUND_rtn : ROUND_rtp);
    significand += mode == ROUND_rte ? (below >> 1) + (significand >> shift & 1) : away ? below : 0;
    uint magnitude = (exponent < 0 ? 0 : exponent << HALF_FRACTION_BITS) + (significand >> shift);
    return sign | smaller(magnitude, HALF_INFINITE - (mode != ROUND_rte && !away));
}

#endif
