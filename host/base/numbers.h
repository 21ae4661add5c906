#ifndef HEDDLE_BASE_NUMBERS_H
#define HEDDLE_BASE_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

#define HD_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline uint64_t hd_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t hd_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t hd_divide_up(uint64_t value, uint64_t unit) {
    return value / unit + (value % unit != 0);
}

static inline uint64_t hd_round_up(uint64_t value, uint64_t unit) {
    return hd_divide_up(value, unit) * unit;
}

static inline bool hd_is_power_of_two(uint64_t value) {
    return value && !(value & (value - 1));
}

/* Sticks at the largest value instead of wrapping, so that a later bounds check fails. */
static inline uint64_t hd_multiply_add(uint64_t a, uint64_t b, uint64_t addend) {
    uint64_t result;
    if (__builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, addend, &result))
        return UINT64_MAX;
    return result;
}

/* Whether `size` units at `offset` lie within `limit`. */
static inline bool hd_within(uint64_t offset, uint64_t size, uint64_t limit) {
    return offset <= limit && size <= limit - offset;
}

#endif
