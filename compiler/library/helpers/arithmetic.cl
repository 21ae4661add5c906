/* The FPU's arithmetic in integers, bit for bit. Each operation has a short form for operands that
 * are far from overflow and underflow, and calls a complete routine for the others. */
#include "compiler/library/bits.h"

#if !HAS_FPU

static OUT_OF_LINE uint any_sum(uint x, uint y) {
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

static OUT_OF_LINE uint any_product(uint x, uint y) {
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

static OUT_OF_LINE uint any_fused(uint x, uint y, uint z) {
    if (!is_normal(x) || !is_normal(y))
        return any_sum(any_product(x, y), z);
    if (!is_normal(z))
        return is_zero(z) ? any_product(x, y) : is_nan(z) ? HD_ISA_NAN : z;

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

/* Rounds a sum whose leading one is in bits 28 to 30, and whose bit 0 is set if anything was lost.
 * `top` has the sign, and the exponent of bit 29. */
static INLINE uint finish(uint top, uint sum) {
    uint shift = (sum < 1u << 30) + (sum < 1u << 29);
    sum <<= shift;
    return top + shift * -SMALLEST_NORMAL + ((sum + 0x3f + (sum >> 7 & 1)) >> 7);
}

/* 1 or -1. */
static INLINE int unit_like(uint x) {
    return (int)x >> 31 | 1;
}

uint __heddle_fadd(uint x, uint y) {
    /* With the sign last, the order is that of the magnitudes. */
    uint a = __builtin_rotateleft32(x, 1), b = __builtin_rotateleft32(y, 1);
    uint big = larger(a, b), small = smaller(a, b);
    if (RARELY(small < as_uint(0x1p-100f) << 1) || RARELY(big >= as_uint(0x1p127f) << 1))
        return any_sum(x, y);
    uint distance = smaller((big >> 24) - (small >> 24), 31);
    uint whole = ((small & FRACTION << 1) << 5) + (1u << 29), aligned = whole >> distance;
    aligned |= aligned << distance != whole;
    uint sum = ((big & FRACTION << 1) << 5) + (1u << 29) + aligned * unit_like(x ^ y);
    uint top = __builtin_rotateright32(big, 1) & ~FRACTION;
    if (sum < 1u << 28) {
        if (sum == 0)
            return 0;
        do
            sum <<= 3, top -= 3 * SMALLEST_NORMAL;
        while (sum < 1u << 28);
    }
    return finish(top, sum);
}

INLINE uint __heddle_fsub(uint x, uint y) {
    return __heddle_fadd(x, y ^ SIGN);
}

uint __heddle_fmul(uint x, uint y) {
    if (RARELY(!are_moderate(x, y)))
        return any_product(x, y);
    /* The product's high word is to have exactly 24 bits. */
    uint a = significand_of(x), b = (y & FRACTION) | SMALLEST_NORMAL;
    uint shift = high_product(a, b) < SMALLEST_NORMAL;
    b <<= shift;
    uint high = high_product(a, b), rounded = high + ((a * b | (high & 1)) > SIGN);
    uint top = (x & ~FRACTION) + (y & ~FRACTION) - ONE;
    return top + shift * -SMALLEST_NORMAL + rounded;
}

uint __heddle_fma(uint x, uint y, uint z) {
    if (RARELY(larger(larger(moderation(x), moderation(y)), moderation(z)) >= MODERATE_SPAN << 1))
        return any_fused(x, y, z);
    /* The product's leading one is bit 59 or 60, and the addend's is this far below bit 61. */
    int distance = (moderation(x) >> 24) + (moderation(y) >> 24) - (moderation(z) >> 24) +
                   exponent_of(MODERATE_FIRST) - BIAS + 2;
    ulong product = (ulong)significand_of(x) * (significand_of(y) >> 3);
    int addend = significand_of(z) >> 1, unit = unit_like(x ^ y ^ z);
    uint top = z & ~FRACTION;
    long sum;
    if (distance < 0) {
        /* The addend is over twice as large, so little cancels and the product's end can go. */
        int cut = (uint)(product >> 32) | ((uint)product != 0);
        sum = ((long)(addend >> 1) << 32) + (long)(cut * unit) * (SIGN >> smaller(~distance, 30));
    } else {
        if (RARELY(distance > 31))
            return any_fused(x, y, z);
        sum = product + (long)(addend * unit) * (SIGN >> distance);
        top += distance * SMALLEST_NORMAL + (unit & SIGN);
    }
    if (RARELY((int)(sum >> 32) < 1 << 25)) {
        if (sum < 0)
            sum = -sum, top ^= SIGN;
        if (sum == 0)
            return 0;
        while ((uint)(sum >> 32) < 1u << 25)
            sum <<= 6, top -= 6 * SMALLEST_NORMAL;
    }
    /* The bit for what was lost ends up below the one that rounds. */
    uint high = (uint)(sum >> 32) | ((uint)sum != 0), shift = high < 1u << 28 ? 3 : 0;
    return finish(top + shift * -SMALLEST_NORMAL, high << shift);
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
