/* The instructions of the special-function unit, bit for bit. docs/hardware/special-functions.md
 * explains them. */
#ifndef HEDDLE_SPECIAL_FUNCTIONS_H
#define HEDDLE_SPECIAL_FUNCTIONS_H

#include "hw/float_rules.h"

static inline uint32_t hd_float_exponent(uint32_t a) {
    return a >> 23 & 0xff;
}

static inline bool hd_is_moderate(uint32_t a) {
    return hd_float_exponent(a) - HD_ISA_FIRST_MODERATE <=
           HD_ISA_LAST_MODERATE - HD_ISA_FIRST_MODERATE;
}

/* The 21 bits after the point, of a value from 1 to 2. */
static inline uint32_t hd_seed_knot(double value) {
    int32_t bits = (int32_t)(value * 0x1p21) - (1 << 21);
    return bits < 1 << 21 ? bits : (1 << 21) - 1;
}

/* The fraction of a float, `along` 65536ths of the way from one knot to the next. */
static inline uint32_t hd_seed_fraction(double left, double right, uint32_t along) {
    uint32_t start = hd_seed_knot(left);
    return (start << 2) - ((start - hd_seed_knot(right)) * along >> 14);
}

static inline uint32_t hd_division_seed(uint32_t divisor, uint32_t dividend) {
    double knot = 256 + (int32_t)(divisor >> 15 & 0xff);
    uint32_t seed = (divisor & HD_FLOAT_SIGN) | (253 - hd_float_exponent(divisor)) << 23 |
                    hd_seed_fraction(512 / knot, 512 / (knot + 1), (divisor & 0x7fff) << 1);
    return hd_is_moderate(divisor) & hd_is_moderate(dividend) ? seed : HD_ISA_NAN;
}

static inline uint32_t hd_root_seed(uint32_t a) {
    uint32_t exponent = hd_float_exponent(a);
    double knot = 128 + (int32_t)(a >> 16 & 0x7f), scale = exponent & 1 ? 512 : 256;
    uint32_t seed = (189 - (exponent + 1) / 2) << 23 |
                    hd_seed_fraction(sqrt(scale / knot), sqrt(scale / (knot + 1)), a & 0xffff);
    return exponent == 0 ? 0 : hd_is_moderate(a) & (a < HD_FLOAT_SIGN) ? seed : HD_ISA_NAN;
}

#endif
