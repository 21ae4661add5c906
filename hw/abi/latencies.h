/* The core's times in cycles, as docs/hardware/ gives them. The model's estimate and the driver's
 * choice of a launch's shape both rest on them. */
#ifndef HEDDLE_LATENCIES_H
#define HEDDLE_LATENCIES_H

#include "hw/config.h"

enum {
    HD_TURN_CYCLES = 16,       /* From one micro-op of a warp to its next */
    HD_SHORT_TURN_CYCLES = 8,  /* The same on the short pipeline of a small chip */
    HD_FMA_TURN_CYCLES = 3,    /* What FMA units add to that */
    HD_SHARED_TURN_CYCLES = 2, /* And what sharing them adds, with its issue queue */
    HD_MISS_CYCLES = 28,       /* The wait for a line, apart from its transfer and the replay */
    HD_CLAIM_CYCLES = 8,       /* The wait for a way, when nothing is fetched */
    HD_CODE_MISS_CYCLES = 64,  /* To fetch a line of code, which every warp soon wants */
    HD_DISPATCH_CYCLES = 24,   /* To start a group */
    HD_BARRIER_CYCLES = 8,     /* From the last arrival to the first pick */
    HD_ATOMIC_ADD_CYCLES = 3,  /* For which atom.add holds the banks */
    HD_ATOMIC_CYCLES = 4,      /* And any other atomic */
};

static inline uint32_t hd_turn_cycles(const struct hd_config *config) {
    if (config->cache_bytes)
        return HD_TURN_CYCLES;
    return HD_SHORT_TURN_CYCLES + (config->fma_units ? HD_FMA_TURN_CYCLES : 0) +
           (hd_features(config) & HD_FEATURE_ISSUE_QUEUE ? HD_SHARED_TURN_CYCLES : 0);
}

/* What a launch spends at its start on each resident warp. */
static inline uint32_t hd_warp_setup_cycles(const struct hd_config *config) {
    return config->lanes + 3;
}

#endif
