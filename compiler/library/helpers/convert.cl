/* Conversions between floats and integers, with the results of itof and ftoi at every width. */
#include "compiler/library/bits.h"

static INLINE uint float_of_word(uint sign, uint magnitude) {
    if (magnitude == 0)
        return 0;
    int zeros = __builtin_clz(magnitude);
    magnitude <<= zeros;
    return pack(sign, BIAS + 31 - zeros, magnitude >> 1 | (magnitude & 1));
}

OUT_OF_LINE uint __heddle_utof32(uint x) {
    return float_of_word(0, x);
}

OUT_OF_LINE uint __heddle_itof32(int x) {
    return float_of_word(x & SIGN, x < 0 ? -(uint)x : x);
}

OUT_OF_LINE uint __heddle_utof64(ulong x) {
    return x ? pack_wide(0, BIAS + 63, x) : 0;
}

uint __heddle_itof64(long x) {
    return __heddle_utof64(x < 0 ? -(ulong)x : x) | (x >> 32 & SIGN);
}

#define TO_INTEGER(type, bits)                                                                     \
    OUT_OF_LINE u##type __heddle_ftou##bits(uint x) {                                              \
        if (x < ONE || x > INFINITE)                                                               \
            return 0;                                                                              \
        int shift = BIAS + bits - 1 - exponent_of(x);                                              \
        return shift < 0 ? ~(u##type)0 : (u##type)significand_of(x) << (bits - 32) >> shift;       \
    }                                                                                              \
    OUT_OF_LINE type __heddle_ftoi##bits(uint x) {                                                 \
        u##type magnitude = __heddle_ftou##bits(x & ~SIGN);                                        \
        u##type limit = (~(u##type)0 >> 1) + (x >> 31);                                            \
        magnitude = magnitude < limit ? magnitude : limit;                                         \
        return x & SIGN ? -magnitude : magnitude;                                                  \
    }
TO_INTEGER(int, 32)
TO_INTEGER(long, 64)
