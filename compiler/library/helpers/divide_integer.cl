/* Integer division, by multiplying with a reciprocal that is never too large and then correcting.
 * x / 0 is 0 and x % 0 is x, as opencl/Divisions.cpp has it for constants. */
#include "compiler/library/bits.h"

/* 2^32 / divisor to 20 bits or more, rounded down. */
static INLINE uint estimate_inverse(uint divisor) {
#if HAS_FPU
    return float_reciprocal(divisor) * 0x1.fffffp31f;
#else
    int zeros = __builtin_clz(divisor | 1);
    return divisor ? reciprocal(divisor << zeros) >> (31 - zeros) : 0;
#endif
}

/* Returns the quotient and the remainder. */
static INLINE uint2 divide(uint dividend, uint divisor) {
    uint inverse = estimate_inverse(divisor);
    inverse += high_product(inverse, -divisor * inverse);
    uint quotient = high_product(dividend, inverse);
    uint remainder = dividend - quotient * divisor;
#pragma unroll
    for (int step = 0; step < 2; step++) {
        uint less = remainder - divisor;
        quotient += less < remainder;
        remainder = smaller(remainder, less);
    }
    return (uint2)(quotient, remainder);
}

/* Each round finds about 28 more bits. */
static OUT_OF_LINE ulong divide_wide(ulong dividend, ulong divisor) {
    if ((dividend | divisor) >> 32 == 0 || divisor == 0)
        return divide(dividend, divisor).x;
    int zeros = __builtin_clzl(divisor);
    /* Less 2, to allow for the divisor's low word. */
    uint inverse = reciprocal(divisor << zeros >> 32) - 2;
    ulong quotient = 0;
    while (dividend >= divisor) {
        ulong part = ((dividend >> 32) * inverse + high_product(dividend, inverse)) >> (63 - zeros);
        part |= part == 0;
        quotient += part;
        dividend -= part * divisor;
    }
    return quotient;
}

uint __heddle_udiv32(uint x, uint y) {
    return divide(x, y).x;
}

uint __heddle_urem32(uint x, uint y) {
    return divide(x, y).y;
}

INLINE ulong __heddle_udiv64(ulong x, ulong y) {
    return divide_wide(x, y);
}

INLINE ulong __heddle_urem64(ulong x, ulong y) {
    return x - divide_wide(x, y) * y;
}

#define NEGATED_IF(sign, x) ((sign) < 0 ? -(x) : (x))
#define SIGNED(result, type, bits, operation, sign)                                                \
    type __heddle_s##operation##bits(type x, type y) {                                             \
        result magnitude =                                                                         \
            __heddle_u##operation##bits(NEGATED_IF(x, (result)x), NEGATED_IF(y, (result)y));       \
        return NEGATED_IF(sign, magnitude);                                                        \
    }
SIGNED(uint, int, 32, div, x ^ y)
SIGNED(uint, int, 32, rem, x)
SIGNED(ulong, long, 64, div, x ^ y)
SIGNED(ulong, long, 64, rem, x)
