#include "sim/model/timing.h"

#include "hw/abi/latencies.h"
#include "hw/abi/rates.h"
#include "sim/model/units.h"

#include <math.h>
#include <stdlib.h>

enum {
    REQUESTS = 8,     /* That the memory may have yet to answer */
    SWITCH_LANES = 4, /* That share a first switch of the bank network */
};

/* Refresh, opening rows, and turning between reads and writes. */
#define SDRAM_OVERHEAD 1.05

struct hd_timing *hd_timing_create(const struct hd_config *config) {
    struct hd_timing *timing = calloc(1, sizeof *timing);
    if (!timing)
        return NULL;
    timing->code_mask = config->icache_bytes ? config->icache_bytes / HD_CODE_LINE_BYTES - 1 : 0;
    timing->code_lines = calloc(timing->code_mask + 1, sizeof *timing->code_lines);
    if (hd_cache_create(&timing->cache, config) && timing->code_lines)
        return timing;
    hd_timing_destroy(timing);
    return NULL;
}

void hd_timing_destroy(struct hd_timing *timing) {
    if (!timing)
        return;
    hd_cache_destroy(&timing->cache);
    free(timing->code_lines);
    free(timing);
}

void hd_timing_start(struct hd_core *core) {
    struct hd_timing *timing = core->timing;
    *timing = (struct hd_timing){timing->cache, timing->code_lines, .code_mask = timing->code_mask,
                                 .turn_cycles = hd_turn_cycles(&core->config)};
    hd_cache_empty(&timing->cache);
    memset(timing->code_lines, 0, (timing->code_mask + 1) * sizeof *timing->code_lines);
}

/* ---- Warps ---- */

static double line_cycles(const struct hd_config *config) {
    return 4.0 * config->lanes * config->clock_mhz /
           (HD_SDRAM_BYTES_PER_CYCLE * hd_sdram_mhz(config));
}

static void start_phase(struct hd_core *core, unsigned slot, unsigned delay) {
    struct hd_timing *timing = core->timing;
    timing->phase_start[slot] += timing->phase_cycles[slot] + delay;
    timing->phase_cycles[slot] = 0;
    for (unsigned n = 0; n < core->group_warps; n++)
        timing->warp_cycles[slot * core->group_warps + n] = 0;
}

void hd_timing_dispatch(struct hd_core *core, unsigned slot) {
    start_phase(core, slot, HD_DISPATCH_CYCLES * core->timing->turn_cycles / HD_TURN_CYCLES);
}

static void add_micro_ops(struct hd_core *core, unsigned warp, unsigned count) {
    core->timing->micro_ops += count;
    core->timing->warp_cycles[warp] += (uint64_t)count * core->timing->turn_cycles;
}

void hd_timing_follow(struct hd_core *core, const struct hd_path *path, unsigned completed) {
    struct hd_timing *timing = core->timing;
    unsigned slot = core->warps[path->warp].slot;
    add_micro_ops(core, path->warp, completed);
    if (timing->warp_cycles[path->warp] > timing->phase_cycles[slot])
        timing->phase_cycles[slot] = timing->warp_cycles[path->warp];
    if (timing->phase_start[slot] + timing->phase_cycles[slot] > timing->longest)
        timing->longest = timing->phase_start[slot] + timing->phase_cycles[slot];
    if (core->slots[slot].opened)
        start_phase(core, slot, HD_BARRIER_CYCLES);
    core->slots[slot].opened = false;
}

/* ---- Accesses ---- */

/* Whether a word gets an output of a switch, which lanes that want the same word may share. */
static bool gets_through(uint32_t *taken, uint32_t *words, uint32_t output, uint32_t word,
                         bool shares) {
    bool is_free = !(*taken >> output & 1);
    *taken |= 1U << output;
    if (is_free)
        words[output] = word;
    return is_free || (shares && words[output] == word);
}

/* Of lanes that may join the leader, those that the bank network serves with it. */
static uint32_t route(const struct hd_core *core, uint32_t lanes, uint32_t banks, bool shares) {
    uint32_t links = 0, link_words[HD_MAX_LANES], used = 0, bank_words[HD_MAX_LANES], served = 0;
    uint32_t within_switch = (core->config.lanes - 1) % SWITCH_LANES;
    HD_EACH_LANE (lane, lanes) {
        uint32_t word = core->accesses.place[lane] / 4;
        if (gets_through(&links, link_words, (lane & ~within_switch) | (word & within_switch), word,
                         shares) &&
            gets_through(&used, bank_words, word & (banks - 1), word, shares))
            served |= 1U << lane;
    }
    return served;
}

/* The lanes that one transaction serves. Most accesses are a row of words or one word, which always
 * get through, so those are found first. */
HD_INLINE uint32_t serve(const struct hd_core *core, uint32_t lanes, bool is_local, bool shares,
                         unsigned width) {
    const uint32_t *places = core->accesses.place, first = __builtin_ctz(lanes),
                   leader = places[first];
    uint32_t line_bytes = 4 * core->config.lanes, in_line = 0, in_row = 0, on_word = 0;
    HD_ALL_LANES (lane, width) {
        in_line |= (uint32_t)((places[lane] ^ leader) < line_bytes) << (uint32_t)lane;
        in_row |= (uint32_t)(places[lane] - leader == 4 * ((uint32_t)lane - first))
                  << (uint32_t)lane;
        on_word |= (uint32_t)((places[lane] ^ leader) < 4) << (uint32_t)lane;
    }
    uint32_t banks = is_local ? core->config.local_banks : core->config.lanes;
    lanes &= is_local ? UINT32_MAX : in_line;
    if ((!(lanes & ~in_row) && banks == core->config.lanes) || (!(lanes & ~on_word) && shares))
        return lanes;
    return route(core, lanes, banks, shares);
}

static void use_cache(struct hd_core *core, unsigned warp, uint32_t place, enum hd_cache_use use) {
    const struct hd_config *config = &core->config;
    enum hd_cache_outcome outcome =
        hd_cache_access(&core->timing->cache, place >> __builtin_ctz(4 * config->lanes), use);
    if (outcome == HD_CACHE_HIT)
        return;
    add_micro_ops(core, warp, 1);
    core->timing->warp_cycles[warp] +=
        outcome == HD_CACHE_CLAIM
            ? HD_CLAIM_CYCLES
            : HD_MISS_CYCLES + config->memory_latency + (unsigned)line_cycles(config);
}

/* One lane at a time. Each takes the RAM from a fetch, if the code is in the same half. */
static void access_on_chip(struct hd_core *core, const struct hd_path *path) {
    unsigned lanes = __builtin_popcount(path->lanes);
    uint32_t apart = core->accesses.place[__builtin_ctz(path->lanes)] ^ core->code_base;
    add_micro_ops(core, path->warp, lanes - 1);
    core->timing->micro_ops += apart < core->config.memory_bytes / 2 ? lanes : 0;
}

HD_VECTORISED void hd_timing_access(struct hd_core *core, const struct hd_path *path,
                                    const struct hd_instruction *instruction) {
    if (!core->config.cache_bytes) {
        access_on_chip(core, path);
        return;
    }
    bool is_atomic =
        instruction->format == HD_FORMAT_ATOMIC || instruction->format == HD_FORMAT_COMPARE_SWAP;
    bool adds = instruction->mnemonic == HD_ATOM_ADD;
    bool stores_words = instruction->mnemonic == HD_STW || instruction->mnemonic == HD_STX;
    for (uint32_t waiting = path->lanes, served; waiting; waiting &= ~served) {
        unsigned leader = __builtin_ctz(waiting);
        bool is_local = core->accesses.address[leader] / HD_WINDOW_LOCAL == 1;
        served = is_atomic && !adds
                     ? 1U << leader
                     : HD_SPECIALISED(serve, core->width, core, waiting, is_local, !is_atomic);
        bool fills = stores_words && (unsigned)__builtin_popcount(served) == core->config.lanes;
        if (!is_local)
            use_cache(core, path->warp, core->accesses.place[leader],
                      is_atomic                ? HD_CACHE_ATOMIC
                      : instruction->writes_rd ? HD_CACHE_LOAD
                      : fills                  ? HD_CACHE_FILL
                                               : HD_CACHE_STORE);
        core->timing->bank_cycles += !is_atomic ? 1
                                     : adds     ? HD_ATOMIC_ADD_CYCLES
                                                : HD_ATOMIC_CYCLES;
        add_micro_ops(core, path->warp, served != waiting);
    }
}

void hd_timing_shuffle(struct hd_core *core, const struct hd_path *path) {
    for (uint32_t waiting = path->lanes; waiting;) {
        waiting &= ~route(core, waiting, core->config.lanes, true);
        add_micro_ops(core, path->warp, waiting != 0);
    }
}

/* ---- The estimate ---- */

/* Two limits that are alike make a launch slower than either, as queues form now at one and now at
 * the other. This is a little more than the larger, and never less. */
static double together(double a, double b) {
    return sqrt(sqrt(sqrt(pow(a, 8) + pow(b, 8))));
}

uint64_t hd_timing_cycles(const struct hd_core *core) {
    const struct hd_config *config = &core->config;
    const struct hd_timing *timing = core->timing;
    const struct hd_cache *cache = &timing->cache;
    double fma = config->fma_units ? (double)timing->floats * config->lanes / config->fma_units : 0;
    double pipeline = together((double)timing->micro_ops, fmax(fma, (double)timing->bank_cycles));
    double lines = (double)(cache->reads + cache->writes);
    double memory = fmax(lines * line_cycles(config) * SDRAM_OVERHEAD,
                         lines * (HD_MISS_CYCLES + config->memory_latency) / REQUESTS);
    double fixed = core->slot_count * core->group_warps * hd_warp_setup_cycles(config);
    if (config->cache_bytes)
        fixed += cache->sets +
                 (double)timing->code_misses * (HD_CODE_MISS_CYCLES + config->memory_latency);
    return (uint64_t)(fixed + together(fmax(pipeline, (double)timing->longest), memory));
}
