/* The FPU's arithmetic in integers, bit for bit. */
#include "compiler/library/bits.h"

#if !HAS_FPU

OUT_OF_LINE uint __heddle_fadd(uint x, uint y) {
    bool swap = x << 1 < y << 1;
    uint big = swap ? y : x, small = swap ? x : y;
    bool subtract = (x ^ y) & SIGN;
    if (!is_finite(big))
        return is_nan(big) || (x ^ y) == SIGN ? HD_ISA_NAN : big;
    if (is_zero(small))
        return is_zero(big) ? x & y & SIGN : big;

    uint distance = smaller(exponent_of(big) - exponent_of(small), 31);
    uint whole = significand_of(small) >> 2, aligned = whole >> distance;
    aligned |= aligned << distance != whole;
    uint sum = (significand_of(big) >> 2) + (subtract ? -aligned : aligned);

    uint shift = (sum < 1u << 30) + (sum < 1u << 29);
    if (sum < 1u << 28) {
        if (sum == 0)
            return 0;
        shift = __builtin_clz(sum) - 1;
    }
    return pack(big & SIGN, exponent_of(big) + 1 - shift, sum << shift);
}

INLINE uint __heddle_fsub(uint x, uint y) {
    return __heddle_fadd(x, y ^ SIGN);
}

OUT_OF_LINE uint __heddle_fmul(uint x, uint y) {
    uint sign = (x ^ y) & SIGN;
    if (!is_normal(x) || !is_normal(y)) {
        if (is_finite(x) && is_finite(y))
            return sign;
        return is_nan(x) || is_nan(y) || is_zero(x) || is_zero(y) ? HD_ISA_NAN : sign | INFINITE;
    }
    uint a = significand_of(x), b = significand_of(y) >> 1;
    uint product = high_product(a, b) | (a * b != 0);
    uint shift = product < 1u << 30;
    return pack(sign, exponent_of(x) + exponent_of(y) - BIAS + 1 - shift, product << shift);
}

OUT_OF_LINE uint __heddle_fma(uint x, uint y, uint z) {
    if (!is_normal(x) || !is_normal(y))
        return __heddle_fadd(__heddle_fmul(x, y), z);
    if (!is_normal(z))
        return is_zero(z) ? __heddle_fmul(x, y) : is_nan(z) ? HD_ISA_NAN : z;

    /* In both terms, bit 60 has the weight of the exponent. */
    ulong product = (ulong)(significand_of(x) >> 1) * (significand_of(y) >> 1);
    ulong addend = (ulong)(significand_of(z) >> 3) << 32;
    int product_exponent = exponent_of(x) + exponent_of(y) - BIAS;
    bool swap = product_exponent < exponent_of(z);
    int exponent = swap ? exponent_of(z) : product_exponent;
    uint distance = smaller(2 * exponent - product_exponent - exponent_of(z), 63);
    ulong big = swap ? addend : product, small = swap ? product : addend;
    uint sign = (swap ? z : x ^ y) & SIGN;

    uint high = small >> 32, low = small;
    if (distance >= 32) {
        low = high | (low != 0);
        high = 0;
    }
    distance &= 31;
    uint lost = low << 1 << (31 - distance);
    low = low >> distance | high << 1 << (31 - distance) | (lost != 0);
    small = (ulong)(high >> distance) << 32 | low;

    long sum = (x ^ y ^ z) & SIGN ? big - small : big + small;
    high = sum >> 32;
    if ((int)high < 1 << 27) {
        if (sum == 0)
            return 0;
        return pack_wide(sign ^ (high & SIGN), exponent + 3, sum < 0 ? -sum : sum);
    }
    uint shift = (high < 1u << 30) + (high < 1u << 29) + (high < 1u << 28);
    return pack(sign, exponent + 2 - shift, high << shift | ((uint)sum != 0));
}

static INLINE int ordinal(uint x) {
    int magnitude = is_zero(x) ? 0 : x & ~SIGN;
    return x & SIGN ? -magnitude : magnitude;
}

/* Returns the bit for equal, greater, less or unordered. */
OUT_OF_LINE uint __heddle_fcmp(uint x, uint y) {
    int a = ordinal(x), b = ordinal(y);
    return is_nan(larger(x & ~SIGN, y & ~SIGN)) ? 8 : 1 + (a > b) + 3 * (a < b);
}

#endif
