/* The random numbers behind a shuffled order of warps. */
#ifndef HEDDLE_SIM_SHUFFLE_H
#define HEDDLE_SIM_SHUFFLE_H

#include <stdint.h>
#include <stdlib.h>

struct hd_shuffle {
    uint32_t seed; /* 0 leaves the order alone. */
    unsigned short state[3];
};

static inline struct hd_shuffle hd_shuffle_start(uint32_t seed) {
    /* Neighbouring seeds would start alike. */
    uint32_t spread = seed * 0x9e3779b1U;
    struct hd_shuffle shuffle = {seed, {1, (unsigned short)spread, (unsigned short)(spread >> 16)}};
    return shuffle;
}

/* POSIX fixes the sequence, so a seed means the same on every host. */
static inline uint32_t hd_shuffle_next(struct hd_shuffle *shuffle) {
    return (uint32_t)jrand48(shuffle->state);
}

#endif
