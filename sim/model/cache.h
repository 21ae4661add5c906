/* The data cache's tags, for the estimate of time. They hold no data. */
#ifndef HEDDLE_SIM_MODEL_CACHE_H
#define HEDDLE_SIM_MODEL_CACHE_H

#include "hw/config.h"

struct hd_cache {
    struct hd_cache_line {
        uint32_t number; /* One more than its address in lines; 0 for none */
        bool dirty, partial;
    } *lines;
    uint8_t *next_ways; /* For each set, the way that goes next */
    uint32_t sets, ways, replacement, random;

    uint64_t reads, writes; /* Lines that the SDRAM moves */
};

enum hd_cache_use { HD_CACHE_LOAD, HD_CACHE_STORE, HD_CACHE_FILL, HD_CACHE_ATOMIC };
enum hd_cache_outcome { HD_CACHE_HIT, HD_CACHE_CLAIM, HD_CACHE_FETCH };

bool hd_cache_create(struct hd_cache *cache, const struct hd_config *config);
void hd_cache_destroy(struct hd_cache *cache);
void hd_cache_empty(struct hd_cache *cache);

/* A fill is a store to every byte of the line. A claim is a miss that fetches nothing. */
enum hd_cache_outcome hd_cache_access(struct hd_cache *cache, uint32_t line, enum hd_cache_use use);

#endif
