/* Seeded random numbers (SplitMix64), the same on every host: `struct rng rng = {seed};`. */
#ifndef HEDDLE_TESTS_RNG_H
#define HEDDLE_TESTS_RNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct rng {
    uint64_t state;
};

static inline uint64_t rng_u64(struct rng *rng) {
    uint64_t bits = rng->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

static inline uint32_t rng_u32(struct rng *rng) {
    return (uint32_t)(rng_u64(rng) >> 32);
}

/* From 0 to limit - 1. */
static inline uint32_t rng_below(struct rng *rng, uint32_t limit) {
    return (uint32_t)((uint64_t)rng_u32(rng) * limit >> 32);
}

static inline bool rng_percent(struct rng *rng, uint32_t percent) {
    return rng_below(rng, 100) < percent;
}

static inline void rng_fill(struct rng *rng, void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)rng_u32(rng);
}

#endif
