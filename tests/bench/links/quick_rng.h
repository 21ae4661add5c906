/* Takes the place of tests/support/rng.h in the firmware, where that would spend 70 cycles on each
 * byte. This is Marsaglia's xorshift. */
#ifndef HEDDLE_TESTS_RNG_H
#define HEDDLE_TESTS_RNG_H

#include <stddef.h>
#include <stdint.h>

struct rng {
    uint32_t state;
};

static inline uint32_t rng_u32(struct rng *rng) {
    uint32_t bits = rng->state ^ rng->state << 13;
    bits ^= bits >> 17;
    return rng->state = bits ^ bits << 5;
}

static inline uint32_t rng_below(struct rng *rng, uint32_t limit) {
    return rng_u32(rng) % limit;
}

static inline void rng_fill(struct rng *rng, void *words, size_t size) {
    for (size_t i = 0; i < size / 4; i++)
        ((uint32_t *)words)[i] = rng_u32(rng);
}

#endif
