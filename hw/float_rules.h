/* The float instructions of docs/reference/isa.md, bit for bit, on the words that registers hold.
 *
 * The host's FPU must round to nearest. Doubles hold every product exactly and never underflow
 * here. Nothing branches, so that loops over lanes vectorise. */
#ifndef HEDDLE_FLOAT_RULES_H
#define HEDDLE_FLOAT_RULES_H

#include <fenv.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "heddle_hw.h"

#define HD_FLOAT_SIGN 0x80000000U
#define HD_FLOAT_EXPONENT 0x7f800000U

/* A host program may have changed the rounding mode or enabled traps. This sets the defaults, and
 * returns what to give fesetenv afterwards. */
static inline fenv_t hd_float_enter(void) {
    fenv_t host;
    fegetenv(&host);
    fesetenv(FE_DFL_ENV);
    return host;
}

/* Denormals read as zero of the same sign. */
static inline float hd_float_operand(uint32_t word) {
    float value;
    word &= word & HD_FLOAT_EXPONENT ? ~0U : HD_FLOAT_SIGN;
    memcpy(&value, &word, sizeof value);
    return value;
}

static inline uint32_t hd_float_word(float value) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    return word;
}

static inline bool hd_float_is_nan(uint32_t a) {
    return (a & ~HD_FLOAT_SIGN) > HD_FLOAT_EXPONENT;
}

/* `value` must be exact, or as good as exact for rounding to 24 bits. */
static inline uint32_t hd_float_round(double value) {
    const double rounds_up_to_normal = 0x1p-126 - 0x1p-151;
    double flushed = fabs(value) < rounds_up_to_normal ? copysign(0.0, value) : value;
    uint32_t word = hd_float_word((float)flushed);
    return hd_float_is_nan(word) ? HD_ISA_NAN : word;
}

/* Rounding a sum twice is harmless, since a double has more than twice a float's bits. */
static inline uint32_t hd_float_add(uint32_t a, uint32_t b) {
    return hd_float_round((double)hd_float_operand(a) + hd_float_operand(b));
}

static inline uint32_t hd_float_multiply(uint32_t a, uint32_t b) {
    return hd_float_round((double)hd_float_operand(a) * hd_float_operand(b));
}

/* a * b + c. The sum is rounded to odd, using its exact error (Knuth's two-sum), which makes the
 * second rounding the only one that counts. */
static inline uint32_t hd_float_fma(uint32_t a, uint32_t b, uint32_t c) {
    double product = (double)hd_float_operand(a) * hd_float_operand(b);
    double addend = hd_float_operand(c);
    double sum = product + addend;
    double from_addend = sum - product;
    double error = (product - (sum - from_addend)) + (addend - from_addend);

    uint64_t sum_bits, error_bits;
    memcpy(&sum_bits, &sum, sizeof sum);
    memcpy(&error_bits, &error, sizeof error);
    uint64_t rounded_outwards = (sum_bits ^ error_bits) >> 63;
    uint64_t odd_bits = (sum_bits - rounded_outwards) | 1;
    double odd;
    memcpy(&odd, &odd_bits, sizeof odd);
    return hd_float_round(fabs(error) > 0 ? odd : sum);
}

/* hd_float_fma by way of the host's instruction, and right unless hd_float_in_doubt says so. */
static inline uint32_t hd_float_quick_fma(uint32_t a, uint32_t b, uint32_t c) {
    float sum = fmaf(hd_float_operand(a), hd_float_operand(b), hd_float_operand(c));
    uint32_t word = hd_float_word(hd_float_operand(hd_float_word(sum)));
    return isnan(sum) ? HD_ISA_NAN : word;
}

/* The host rounds with fewer bits below 2^-126, and so may reach it where the core does not. */
static inline uint32_t hd_float_in_doubt(uint32_t result) {
    return -(uint32_t)((result & ~HD_FLOAT_SIGN) == hd_float_word(0x1p-126F));
}

static inline uint32_t hd_float_from_signed(uint32_t a) {
    return hd_float_word((float)(int32_t)a);
}

static inline uint32_t hd_float_from_unsigned(uint32_t a) {
    return hd_float_word((float)a);
}

static inline uint32_t hd_float_to_signed(uint32_t a) {
    float value = hd_float_operand(a);
    int32_t in_range = (int32_t)(fabsf(value) < 0x1p31F ? value : 0);
    return (uint32_t)(value >= 0x1p31F ? INT32_MAX : value <= -0x1p31F ? INT32_MIN : in_range);
}

/* `round_to_whole` is one of the C library's, such as floorf. */
static inline uint32_t hd_float_to_rounded(uint32_t a, float (*round_to_whole)(float)) {
    return hd_float_to_signed(hd_float_word(round_to_whole(hd_float_operand(a))));
}

static inline uint32_t hd_float_to_unsigned(uint32_t a) {
    float value = hd_float_operand(a);
    uint32_t in_range = (uint32_t)(value > 0 && value < 0x1p32F ? value : 0);
    return value >= 0x1p32F ? UINT32_MAX : in_range;
}

/* Bits 0 to 3 of a comparison's `fn` accept equal, greater, less and unordered. */
static inline uint32_t hd_float_compare(uint32_t fn, uint32_t a, uint32_t b) {
    float x = hd_float_operand(a), y = hd_float_operand(b);
    uint32_t relation = x == y ? 1 : x > y ? 2 : x < y ? 4 : 8;
    return (fn & relation) != 0;
}

/* fmin and fmax give one operand unchanged, so denormals count, and -0 is less than +0. */
static inline uint32_t hd_float_choose(uint32_t a, uint32_t b, bool wants_less) {
    bool is_less = a & b & HD_FLOAT_SIGN ? a > b : (int32_t)a < (int32_t)b;
    bool takes_a =
        hd_float_is_nan(a) != hd_float_is_nan(b) ? hd_float_is_nan(b) : is_less == wants_less;
    return takes_a ? a : b;
}

#endif
