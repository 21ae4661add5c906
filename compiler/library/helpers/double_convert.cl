/* Comparing doubles, rounding them, and converting them to and from the other types. */
#include "compiler/library/double.h"

/* Orders as the numbers do, with both zeros alike. */
static INLINE long rank_of(ulong x) {
    return (long)x < 0 ? D_SIGN - x : x;
}

/* The bits are those of LLVM's predicates: equal, greater, less and unordered. */
uint __heddle_d_fcmp(ulong x, ulong y) {
    long a = rank_of(x), b = rank_of(y);
    return d_is_nan(x) || d_is_nan(y) ? 8 : a < b ? 4 : a == b ? 1 : 2;
}

ulong __heddle_d_minnum(ulong x, ulong y) {
    return d_is_nan(x) || __heddle_d_fcmp(x, y) == 2 ? y : x;
}

ulong __heddle_d_maxnum(ulong x, ulong y) {
    return d_is_nan(x) || __heddle_d_fcmp(x, y) == 4 ? y : x;
}

/* ---- Whole numbers ---- */

/* The bits below the point, for a magnitude of at least 1. */
static INLINE ulong below_point(ulong x) {
    return D_FRACTION >> smaller(d_exponent_of(x) - D_BIAS, 63);
}

/* Adds `carry` below the point and cuts there. A magnitude under 1 becomes 1 if `to_one`. */
static INLINE ulong whole(ulong x, ulong carry, bool to_one) {
    if (d_exponent_of(x) < D_BIAS)
        return (x & D_SIGN) | (to_one ? D_ONE : 0);
    return (x + (carry & below_point(x))) & ~below_point(x);
}

ulong __heddle_d_trunc(ulong x) {
    return whole(x, 0, false);
}

ulong __heddle_d_floor(ulong x) {
    return whole(x, (long)x >> 63, x > D_SIGN);
}

ulong __heddle_d_ceil(ulong x) {
    return whole(x, ~((long)x >> 63), (long)x > 0);
}

ulong __heddle_d_round(ulong x) {
    return whole(x, (below_point(x) >> 1) + 1, (x & ~D_SIGN) >= D_HALF);
}

/* From 1 to 2, the bit above the point is the exponent's lowest, which is set as it should be. */
ulong __heddle_d_rint(ulong x) {
    bool is_odd = x & (below_point(x) + 1);
    return whole(x, (below_point(x) >> 1) + is_odd, (x & ~D_SIGN) > D_HALF);
}

/* ---- Integers ---- */

ulong __heddle_d_utof32(uint x) {
    int zeros = __builtin_clz(x | 1);
    ulong bits = ((ulong)(x << zeros) << 21) + ((ulong)(D_BIAS + 30 - zeros) << D_FRACTION_BITS);
    return x ? bits : 0;
}

ulong __heddle_d_itof32(int x) {
    return __heddle_d_utof32(x < 0 ? -(uint)x : x) | ((long)x & D_SIGN);
}

OUT_OF_LINE ulong __heddle_d_utof64(ulong x) {
    int top = x >> 63;
    return x ? d_normalise(0, D_BIAS + 62 + top, top ? x >> 1 | (x & 1) : x) : 0;
}

ulong __heddle_d_itof64(long x) {
    return __heddle_d_utof64(x < 0 ? -(ulong)x : x) | (x & D_SIGN);
}

/* They saturate, and give 0 for NaN. */
#define TO_INTEGER(type, bits)                                                                     \
    u##type __heddle_d_ftou##bits(ulong x) {                                                       \
        if (x < D_ONE || x > D_INFINITE)                                                           \
            return 0;                                                                              \
        int shift = D_BIAS + bits - 1 - d_exponent_of(x);                                          \
        return shift < 0 ? ~(u##type)0 : (u##type)((x << 11 | D_SIGN) >> (64 - bits)) >> shift;    \
    }                                                                                              \
    OUT_OF_LINE type __heddle_d_ftoi##bits(ulong x) {                                              \
        u##type magnitude = __heddle_d_ftou##bits(x & ~D_SIGN);                                    \
        u##type limit = (~(u##type)0 >> 1) + (u##type)(x >> 63);                                   \
        magnitude = magnitude < limit ? magnitude : limit;                                         \
        return x & D_SIGN ? -magnitude : magnitude;                                                \
    }
TO_INTEGER(int, 32)
TO_INTEGER(long, 64)

/* ---- Floats, whose denormals these keep ---- */

#define EXTRA_BITS (D_FRACTION_BITS - FRACTION_BITS)
#define REBIAS ((ulong)(D_BIAS - BIAS) << D_FRACTION_BITS)

static RARE ulong widen_any(uint magnitude) {
    if (!is_finite(magnitude))
        return is_nan(magnitude) ? D_NAN : D_INFINITE;
    ulong scale = (ulong)(BIAS - 1 + FRACTION_BITS) << D_FRACTION_BITS;
    return magnitude ? __heddle_d_utof32(magnitude) - scale : 0;
}

ulong __heddle_d_fpext(uint x) {
    ulong magnitude = ((ulong)(x & ~SIGN) << EXTRA_BITS) + REBIAS;
    if (RARELY(!is_normal(x)))
        magnitude = widen_any(x & ~SIGN);
    return magnitude | (ulong)(x & SIGN) << 32;
}

OUT_OF_LINE uint __heddle_d_fptrunc(ulong x) {
    uint sign = x >> 32 & SIGN;
    int exponent = d_exponent_of(x) - D_BIAS + BIAS;
    /* The leading one is bit 30, as for `pack`. */
    uint significand = ((uint)(x >> 22) & 0x3fffffff) | 0x40000000 | ((uint)x << 10 != 0);
    if (RARELY((uint)(exponent - 1) >= 254)) {
        if (exponent > 0)
            return d_is_nan(x) ? HD_ISA_NAN : sign | INFINITE;
        significand = shift_down(significand, 1 - exponent);
        exponent = 1;
    }
    uint rounded = (significand + 0x3f + (significand >> 7 & 1)) >> 7;
    return sign | (((exponent - 1) << FRACTION_BITS) + rounded);
}
