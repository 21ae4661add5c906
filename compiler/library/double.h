/* Doubles as their bits, and the pieces of arithmetic that their helpers share. The results are
 * IEEE 754's, rounded to nearest even, with denormals. */
#ifndef HEDDLE_LIBRARY_DOUBLE_H
#define HEDDLE_LIBRARY_DOUBLE_H

#include "compiler/library/bits.h"

#define D_SIGN 0x8000000000000000ul
#define D_INFINITE 0x7ff0000000000000ul
#define D_NAN 0x7ff8000000000000ul
#define D_ONE 0x3ff0000000000000ul
#define D_HALF 0x3fe0000000000000ul
#define D_FRACTION 0x000ffffffffffffful
#define D_LEADING_ONE 0x0010000000000000ul
#define D_FRACTION_BITS 52
#define D_BIAS 1023
#define D_TOP_EXPONENT 0x7ff

static INLINE inline int d_exponent_of(ulong x) {
    return x >> D_FRACTION_BITS & D_TOP_EXPONENT;
}

static INLINE inline bool d_is_zero(ulong x) {
    return (x & ~D_SIGN) == 0;
}

static INLINE inline bool d_is_finite(ulong x) {
    return d_exponent_of(x) != D_TOP_EXPONENT;
}

static INLINE inline bool d_is_normal(ulong x) {
    return (uint)(d_exponent_of(x) - 1) < D_TOP_EXPONENT - 1;
}

/* Finite, and not zero. */
static INLINE inline bool d_is_ordinary(ulong x) {
    return d_is_finite(x) && !d_is_zero(x);
}

static INLINE inline bool d_is_nan(ulong x) {
    return (x & ~D_SIGN) > D_INFINITE;
}

/* An ordinary number's magnitude. The leading one is bit 52, so a denormal has an exponent below 1.
 */
struct parts {
    int exponent;
    ulong significand;
};

static INLINE inline struct parts parts_of(ulong x) {
    struct parts p = {d_exponent_of(x), (x & D_FRACTION) | D_LEADING_ONE};
    if (RARELY(p.exponent == 0)) {
        int shift = __builtin_clzl(x & D_FRACTION) - (63 - D_FRACTION_BITS);
        p = (struct parts){1 - shift, (x & D_FRACTION) << shift};
    }
    return p;
}

/* Sets bit 0 if anything is lost. x is below 2^63. */
static INLINE inline ulong shift_down(ulong x, uint count) {
    count = smaller(count, 63);
    return x >> count | (x >> count << count != x);
}

/* The significand's leading one is bit 62, and one of its lowest nine bits is set if anything was
 * lost below them. The exponent is biased, and may be out of range. */
static INLINE inline ulong d_pack(ulong sign, int exponent, ulong significand) {
    if (RARELY((uint)(exponent - 1) >= D_TOP_EXPONENT - 1)) {
        significand = exponent > 0 ? 1ul << 62 : shift_down(significand, 1 - exponent);
        exponent = exponent > 0 ? D_TOP_EXPONENT : 1;
    }
    ulong rounded = (significand + (0x1ff + ((uint)significand >> 10 & 1))) >> 10;
    return sign | (rounded + ((ulong)(exponent - 1) << D_FRACTION_BITS));
}

/* The same for a leading one at or below bit 62, which is the bit that the exponent is of. */
static INLINE inline ulong d_normalise(ulong sign, int exponent, ulong significand) {
    int shift = __builtin_clzl(significand) - 1;
    return d_pack(sign, exponent - shift, significand << shift);
}

#endif
