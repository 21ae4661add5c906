/* The performance counters as the host sees them. docs/guide/profiling.md explains them. */
#ifndef HEDDLE_COUNTERS_H
#define HEDDLE_COUNTERS_H

#include "hw/config.h"

enum { HD_MAX_COUNTERS = 32 };

/* The words at HD_CONTROL_COUNTERS. */
struct hd_counter_reading {
    uint32_t words[2 * HD_MAX_COUNTERS];
};

/* Those that the RTL does not have are mirrors of others. */
static inline unsigned hd_counter_count(const struct hd_config *config) {
    return hd_features(config) & HD_FEATURE_ISSUE_QUEUE ? HD_MAX_COUNTERS : HD_LIMIT_SMALL_COUNTERS;
}

static inline unsigned hd_counter_bits(const struct hd_config *config) {
    return config->cache_bytes ? HD_LIMIT_COUNTER_BITS : HD_LIMIT_SMALL_COUNTER_BITS;
}

/* What a counter gained between two readings. */
static inline uint64_t hd_counter_gain(const struct hd_config *config, size_t counter,
                                       const struct hd_counter_reading *before,
                                       const struct hd_counter_reading *after) {
    if (counter >= hd_counter_count(config))
        return 0;
    const uint32_t *from = before->words + 2 * counter, *to = after->words + 2 * counter;
    uint64_t gain = ((uint64_t)to[1] << 32 | to[0]) - ((uint64_t)from[1] << 32 | from[0]);
    return gain & ((UINT64_C(1) << hd_counter_bits(config)) - 1);
}

#endif
