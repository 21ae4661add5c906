#include "sim/model/cache.h"

#include <stdlib.h>
#include <string.h>

bool hd_cache_create(struct hd_cache *cache, const struct hd_config *config) {
    uint32_t line_bytes = 4 * config->lanes, lines = config->cache_bytes / line_bytes;
    *cache = (struct hd_cache){.lines = calloc(lines + 1, sizeof *cache->lines),
                               .next_ways = calloc(lines + 1, 1),
                               .sets = lines / config->cache_ways,
                               .ways = config->cache_ways,
                               .replacement = config->replacement};
    return cache->lines && cache->next_ways;
}

void hd_cache_destroy(struct hd_cache *cache) {
    free(cache->lines);
    free(cache->next_ways);
}

void hd_cache_empty(struct hd_cache *cache) {
    memset(cache->lines, 0, sizeof *cache->lines * cache->sets * cache->ways);
    memset(cache->next_ways, 0, cache->sets);
    cache->random = 1;
    cache->reads = cache->writes = 0;
}

static void pass_turn(struct hd_cache *cache, uint8_t *next) {
    cache->random = cache->random * 1664525 + 1013904223;
    *next = (cache->replacement == HD_REPLACEMENT_RANDOM ? cache->random >> 24 : *next + 1U) &
            (cache->ways - 1);
}

/* A line's write-back is counted when it becomes dirty, since it is certain from then on. */
enum hd_cache_outcome hd_cache_access(struct hd_cache *cache, uint32_t line,
                                      enum hd_cache_use use) {
    uint32_t set = (line ^ line >> __builtin_ctz(cache->sets)) & (cache->sets - 1), way = 0;
    struct hd_cache_line *ways = &cache->lines[set * cache->ways];
    uint8_t *next = &cache->next_ways[set];
    while (way < cache->ways && ways[way].number != line + 1)
        way++;
    bool present = way < cache->ways, reads = use == HD_CACHE_LOAD || use == HD_CACHE_ATOMIC;
    struct hd_cache_line *held = &ways[present ? way : *next];
    if (!present || (way == *next && cache->replacement == HD_REPLACEMENT_SECOND_CHANCE))
        pass_turn(cache, next);

    enum hd_cache_outcome outcome = HD_CACHE_HIT;
    if (!present || (reads && held->partial)) {
        outcome = reads ? HD_CACHE_FETCH : HD_CACHE_CLAIM;
        cache->reads += reads;
        *held = (struct hd_cache_line){line + 1, false, use == HD_CACHE_STORE};
    }
    if (use != HD_CACHE_LOAD && !held->dirty) {
        held->dirty = true;
        cache->writes++;
    }
    return outcome;
}
