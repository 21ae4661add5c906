/* Division with a reciprocal that opencl/Reciprocals.cpp has made beforehand. Whatever depends only
 * on the divisor is folded, hoisted or left to the driver, so it costs nothing here.
 *
 * An unsigned reciprocal is the type's largest number over the divisor, and 0 for 0. The high half
 * of its product with a dividend is the quotient, or one less. */
#include "compiler/library/bits.h"

INLINE uint __heddle_udiv32_by(uint x, uint divisor, uint inverse) {
    uint quotient = high_product(x, inverse);
    return quotient + (x - quotient * divisor > divisor - 1);
}

INLINE uint __heddle_urem32_by(uint x, uint divisor, uint inverse) {
    uint remainder = x - high_product(x, inverse) * divisor;
    return smaller(remainder, remainder - divisor);
}

/* Granlund and Montgomery's method gives x over the divisor's size. The multiplier for a size of 1
 * would not fit, so it is 0, and the term that otherwise rounds towards zero brings in all of x. */
static INLINE uint over_size(int x, uint size, uint multiplier) {
    int product = (long)x * multiplier >> 32;
    return (uint)(product >> (31 - __builtin_clz((size - 1) | 1))) + ((uint)x >> (size > 1 ? 31 : 0));
}

static INLINE uint size_of(int x) {
    return x < 0 ? -(uint)x : x;
}

INLINE int __heddle_sdiv32_by(int x, int divisor, uint multiplier) {
    return over_size(x, size_of(divisor), multiplier) * (uint)((divisor > 0) - (divisor < 0));
}

INLINE int __heddle_srem32_by(int x, int divisor, uint multiplier) {
    return x - over_size(x, size_of(divisor), multiplier) * size_of(divisor);
}

/* Without the carries from the low half, which leaves it up to 2 too small. */
static INLINE ulong rough_high_half(ulong x, ulong y) {
    return (x >> 32) * (y >> 32) + high_product(x >> 32, y) + high_product(x, y >> 32);
}

static INLINE ulong high_half(ulong x, ulong y) {
    ulong first = (x >> 32) * (uint)y + high_product(x, y);
    ulong second = (y >> 32) * (uint)x + (uint)first;
    return (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
}

/* Returns the quotient and the remainder. A small divisor leaves room in one word for the remainder
 * of a quotient that is too small, and one of 30 bits even for that of a rough one. */
static INLINE ulong2 divide_wide(ulong x, ulong divisor, ulong inverse) {
    uint small = divisor;
    if (divisor - 1 < 1u << 30) {
        ulong quotient = rough_high_half(x, inverse);
        uint most = (uint)x - (uint)quotient * small, less = smaller(most, most - 2 * small);
        return (ulong2)(quotient + (2u * (most >= 2 * small) | (less >= small)),
                        smaller(less, less - small));
    }
    ulong quotient = high_half(x, inverse);
    if (divisor - 1 < 1u << 31) {
        uint remainder = (uint)x - (uint)quotient * small;
        return (ulong2)(quotient + (remainder >= small), smaller(remainder, remainder - small));
    }
    ulong remainder = x - quotient * divisor;
    bool is_short = remainder > divisor - 1;
    return (ulong2)(quotient + is_short, is_short ? remainder - divisor : remainder);
}

INLINE ulong __heddle_udiv64_by(ulong x, ulong divisor, ulong inverse) {
    return divide_wide(x, divisor, inverse).x;
}

INLINE ulong __heddle_urem64_by(ulong x, ulong divisor, ulong inverse) {
    return divide_wide(x, divisor, inverse).y;
}
