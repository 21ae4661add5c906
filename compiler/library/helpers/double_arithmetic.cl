/* Sums, products, quotients and roots of doubles. */
#include "compiler/library/double.h"

typedef unsigned _BitInt(128) wide;

/* With its leading one in bit 61, or lower for a denormal. */
static INLINE ulong summand(ulong x) {
    return ((x & D_FRACTION) | (d_exponent_of(x) ? D_LEADING_ONE : 0)) << 9;
}

OUT_OF_LINE ulong __heddle_d_fadd(ulong a, ulong b) {
    bool swaps = (a & ~D_SIGN) < (b & ~D_SIGN), subtracts = (long)(a ^ b) < 0;
    ulong x = swaps ? b : a, y = swaps ? a : b;
    if (RARELY(!d_is_finite(x)))
        return d_is_nan(x) || (x ^ y) == D_SIGN ? D_NAN : x;
    int exponent = larger(d_exponent_of(x), 1);
    ulong less = shift_down(summand(y), exponent - larger(d_exponent_of(y), 1));
    ulong sum = summand(x) + (subtracts ? -less : less);
    if (RARELY(sum == 0))
        return x & y & D_SIGN;
    return d_normalise(x & D_SIGN, exponent + 1, sum);
}

INLINE ulong __heddle_d_fsub(ulong x, ulong y) {
    return __heddle_d_fadd(x, y ^ D_SIGN);
}

/* For a factor that is zero, infinite or NaN. */
static RARE ulong special_product(ulong x, ulong y) {
    bool has_zero = d_is_zero(x) || d_is_zero(y);
    if (d_is_nan(x) || d_is_nan(y) || (has_zero && !(d_is_finite(x) && d_is_finite(y))))
        return D_NAN;
    return ((x ^ y) & D_SIGN) | (has_zero ? 0 : D_INFINITE);
}

static INLINE bool are_ordinary(ulong x, ulong y) {
    return !RARELY(!d_is_normal(x) | !d_is_normal(y)) || (d_is_ordinary(x) && d_is_ordinary(y));
}

OUT_OF_LINE ulong __heddle_d_fmul(ulong x, ulong y) {
    if (!are_ordinary(x, y))
        return special_product(x, y);
    struct parts a = parts_of(x), b = parts_of(y);
    wide product = (wide)(a.significand << 11) * (b.significand << 10);
    ulong high = (ulong)(product >> 64) | ((ulong)product != 0);
    int carry = high >> 62;
    return d_pack((x ^ y) & D_SIGN, a.exponent + b.exponent - D_BIAS + carry,
                  carry ? high : high << 1);
}

/* Like shift_down, for a number below 2^126. */
static INLINE wide shift_wide_down(wide x, uint count) {
    ulong high = x >> 64, low = x;
    if (count >= 64) {
        low = high | (low != 0);
        high = 0;
        count = smaller(count - 64, 63);
    }
    low = low >> count | high << 1 << (63 - count) | (low >> count << count != low);
    return (wide)(high >> count) << 64 | low;
}

OUT_OF_LINE ulong __heddle_d_fma(ulong x, ulong y, ulong z) {
    if (!are_ordinary(x, y))
        return __heddle_d_fadd(special_product(x, y), z);
    if (RARELY(!d_is_normal(z)) && !d_is_ordinary(z))
        return d_is_zero(z) ? __heddle_d_fmul(x, y) : d_is_nan(z) ? D_NAN : z;

    /* Both terms' exponents are those of bit 124. */
    struct parts a = parts_of(x), b = parts_of(y), c = parts_of(z);
    wide product = (wide)(a.significand << 10) * (b.significand << 10);
    wide addend = (wide)(c.significand << 8) << 64;
    int lead = a.exponent + b.exponent - D_BIAS - c.exponent;
    int exponent = c.exponent + (lead > 0 ? lead : 0);
    ulong sign = (lead > 0 ? x ^ y : z) & D_SIGN;
    wide less = shift_wide_down(lead > 0 ? addend : product, lead > 0 ? lead : -lead);
    wide sum = lead > 0 ? product : addend;
    sum = (long)(x ^ y ^ z) < 0 ? sum - less : sum + less;
    if (RARELY((uint)(sum >> 96) - (1u << 23) >= (1u << 31) - (1u << 23))) {
        if (sum == 0)
            return 0;
        if (sum >> 127)
            sum = -sum, sign ^= D_SIGN;
        for (; sum >> 119 == 0; exponent -= 8)
            sum <<= 8;
    }
    return d_normalise(sign, exponent + 2, (ulong)(sum >> 64) | ((ulong)sum != 0));
}

/* Long division, 26 bits at a time. A digit may be one short, which the next makes up for. */
OUT_OF_LINE ulong __heddle_d_fdiv(ulong x, ulong y) {
    if (!are_ordinary(x, y)) {
        ulong inverse = d_is_zero(y) || (y & ~D_SIGN) == D_INFINITE ? y ^ D_INFINITE : y;
        return special_product(x, inverse);
    }
    struct parts a = parts_of(x), b = parts_of(y);
    int is_less = a.significand < b.significand;
    ulong rest = is_less ? a.significand << 1 : a.significand, quotient = 0;
    uint inverse = reciprocal(b.significand >> 21) - 2;
#pragma unroll
    for (int step = 0; step < 2; step++) {
        uint digit = high_product(rest >> 22, inverse) >> 4;
        rest = (rest << 26) - digit * b.significand;
        quotient = (quotient << 26) + digit;
    }
    if (rest >= b.significand)
        rest -= b.significand, quotient++;
    return d_pack((x ^ y) & D_SIGN, a.exponent - b.exponent + D_BIAS - is_less,
                  quotient << 10 | (2 * rest >= b.significand) << 9 | (rest != 0));
}

/* 2^31 / sqrt(x / 2^30) within 2^-27, for x from 2^30. A straight line gives three bits. */
static INLINE uint inverse_root_of_word(uint x) {
    uint y = 0x87ae147b - high_product(x, 0x4ccccccd);
#pragma unroll
    for (int step = 0; step < 4; step++)
        y = high_product(y, ((3u << 28) - high_product(x, high_product(y, y))) << 2) << 1;
    return y;
}

OUT_OF_LINE ulong __heddle_d_sqrt(ulong x) {
    if (RARELY(x - 1 >= D_INFINITE - 1))
        return d_is_zero(x) || x == D_INFINITE ? x : D_NAN;
    struct parts a = parts_of(x);
    ulong square = a.exponent & 1 ? a.significand : a.significand << 1;
    uint inverse = inverse_root_of_word(square >> 22);
    uint half_root = high_product(square >> 22, inverse) >> 3;
    int error = (uint)square - half_root * half_root;
    ulong root = ((ulong)half_root << 26) + ((long)error * inverse >> 32);
    /* That is within a few units. */
    long rest = (square << D_FRACTION_BITS) - root * root;
    for (; rest < 0; rest += 2 * root + 1)
        root--;
    for (; (ulong)rest > 2 * root; root++)
        rest -= 2 * root + 1;
    return d_pack(0, (a.exponent + D_BIAS) >> 1, root << 10 | ((ulong)rest > root) << 9 | (rest != 0));
}
