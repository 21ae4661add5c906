/* Estimates the cycles of a launch in one shape. Its groups run in rounds, and a round lasts as
 * long as the slowest of the pipeline, the memory and a single warp. */
#include "host/base/numbers.h"
#include "host/driver/shape/behaviour.h"
#include "hw/abi/latencies.h"
#include "hw/abi/rates.h"

#include <math.h>

enum {
    REPLAY = 12,   /* The cycles that its replay adds to a miss */
    CACHES = 1000, /* The cycles to empty them, fetch the first code and write back */
    IDLE_WARP = 4, /* The instructions of a warp that finds nothing to do */
};

/* A slot waits for the slowest warp of its group. With all slots in use, that costs about this
 * share of the time: as measured on dense kernels, and on those that follow indices in their data.
 */
#define EVEN_WAIT 0.02
#define UNEVEN_WAIT 0.08

/* The real data may make a work-item far longer than the probe's, and then every warp counts. So a
 * shape is also charged this share of the time that it would take if only latency mattered. */
#define DOUBT 0.125

/* Fewer slots are tried until they are this much worse. A last, partial round makes smaller bumps.
 */
#define PAST_THE_BEST 1.05

/* The lanes of one warp: which have work, and how far each is from the typical work-item. */
struct warp {
    uint32_t lanes;
    uint32_t distances[HD_MAX_LANES][3];
};

/* Sample n is a warp of a different group, and from a different place in it. */
static void sample_warp(const struct hd_config *config, const struct hd_behaviour *behaviour,
                        const struct hd_shape *shape, uint32_t n, struct warp *warp) {
    uint32_t first = n * hd_shape_warps(config, shape) / HD_STREAM_SAMPLES * config->lanes;
    uint32_t base[3], id[3], size = hd_shape_items(shape);
    for (int d = 0; d < 3; d++)
        base[d] = n % hd_max(behaviour->busy[d] / shape->group[d], 1) * shape->group[d];
    hd_shape_ids(shape, first, id);
    warp->lanes = 0;
    for (uint32_t lane = 0; lane < config->lanes && first + lane < size; lane++) {
        bool is_busy = true;
        for (int d = 0; d < 3; d++) {
            is_busy &= base[d] + id[d] < behaviour->busy[d];
            warp->distances[lane][d] = base[d] + id[d] - behaviour->item[d];
        }
        warp->lanes |= (uint32_t)is_busy << lane;
        for (int i = 0; i < 3 && ++id[shape->order[i]] == shape->group[shape->order[i]]; i++)
            id[shape->order[i]] = 0;
    }
}

/* Whether a word gets an output of a switch, which it may share with the same word. */
static bool claim(uint32_t *taken, uint32_t *words, uint32_t output, uint32_t word) {
    if (!(*taken >> output & 1))
        words[output] = word;
    *taken |= 1U << output;
    return words[output] == word;
}

/* As docs/hardware/load-store.md and bank-network.md describe them. */
static uint32_t transactions(const struct hd_config *config, const struct hd_stream *stream,
                             const struct warp *warp, uint32_t address) {
    if (!config->cache_bytes)
        return __builtin_popcount(warp->lanes);
    uint32_t words[HD_MAX_LANES], count = 0, banks = config->lanes;
    for (uint32_t rest = warp->lanes; rest; rest &= rest - 1) {
        uint32_t lane = __builtin_ctz(rest), byte = address;
        for (int d = 0; d < 3; d++)
            byte += warp->distances[lane][d] * (uint32_t)stream->strides[d];
        words[lane] = stream->space == HD_PRIVATE_SPACE ? byte * banks + lane : byte / 4;
    }
    for (uint32_t waiting = warp->lanes; waiting; count++) {
        uint32_t leader = words[__builtin_ctz(waiting)];
        uint32_t wires = 0, wire_words[HD_MAX_LANES], used_banks = 0, bank_words[HD_MAX_LANES];
        for (uint32_t rest = waiting; rest; rest &= rest - 1) {
            uint32_t lane = __builtin_ctz(rest), word = words[lane];
            if ((stream->space == HD_LOCAL_SPACE || (word ^ leader) < banks) &&
                claim(&wires, wire_words, (lane & ~3) | (word & 3), word) &&
                claim(&used_banks, bank_words, word & (banks - 1), word))
                waiting &= ~(1U << lane);
        }
    }
    return count;
}

/* For each stream, the transactions that one access of a warp takes on average. */
static void find_transactions(const struct hd_config *config, const struct hd_behaviour *behaviour,
                              const struct hd_shape *shape, double *means) {
    double samples = 0;
    for (uint32_t n = 0; n < HD_STREAM_SAMPLES; n++) {
        struct warp warp;
        sample_warp(config, behaviour, shape, n, &warp);
        samples += warp.lanes != 0;
        for (size_t s = 0; warp.lanes && s < behaviour->stream_count; s++) {
            const struct hd_stream *stream = &behaviour->streams[s];
            means[s] += transactions(config, stream, &warp, stream->samples[n]);
        }
    }
    for (size_t s = 0; s < behaviour->stream_count; s++)
        means[s] /= samples;
}

/* The warps with a busy lane. Bit i of a corner picks the last, partial group along order[i]. */
static double count_busy_warps(const struct hd_config *config, const struct hd_behaviour *behaviour,
                               const struct hd_shape *shape) {
    double total = 0;
    for (int corner = 0; corner < 8; corner++) {
        double groups = 1, pieces = 1;
        uint32_t span = 1, pitch = 1;
        for (int i = 0; i < 3 && groups; i++) {
            uint32_t size = shape->group[shape->order[i]], busy = behaviour->busy[shape->order[i]];
            uint32_t filled = corner >> i & 1 ? busy % size : size;
            groups *= corner >> i & 1 ? filled != 0 : busy / size;
            if (pitch % config->lanes)
                span += (filled - 1) * pitch;
            else
                pieces *= filled;
            pitch *= size;
        }
        total += groups * pieces * (double)hd_divide_up(span, config->lanes);
    }
    return total;
}

/* The cycles that one warp needs of the pipeline and of the memory, and would take if alone. */
struct demand {
    double issue, memory, alone;
};

/* Each limit is felt before it is reached, the memory's most, since misses come in bursts. */
static double round_cycles(struct demand demand, double warps) {
    double core = pow(pow(warps * demand.issue, 8) + pow(demand.alone, 8), 1.0 / 8);
    return cbrt(pow(core, 3) + pow(warps * demand.memory, 3));
}

/* What a launch has to do in one size and order of group. */
struct work {
    double groups, busy_groups, busy_warps;
    double wait;
    double ops, idle_ops; /* The micro-ops of a busy warp without its misses, and of another */
    double transactions[HD_MAX_STREAMS];
};

static double fixed_cycles(const struct hd_config *config) {
    return config->cache_bytes ? CACHES : 0;
}

static struct demand demand_of(const struct hd_config *config, const struct hd_behaviour *behaviour,
                               const struct hd_shape *shape, const struct work *work) {
    struct hd_traffic traffic = {0};
    if (config->cache_bytes)
        traffic = hd_estimate_traffic(config, behaviour, shape, work->transactions);
    double line = (double)hd_line_bytes(config) / hd_memory_bytes_per_cycle(config);
    double floats =
        behaviour->counts.float_instructions * config->lanes / fmax(config->fma_units, 1);
    return (struct demand){.issue = fmax(work->ops + traffic.waits, floats),
                           .memory = (traffic.fetched + traffic.written) / work->busy_warps * line,
                           .alone = work->ops * hd_turn_cycles(config) +
                                    traffic.waits * (HD_MISS_CYCLES + REPLAY + line) +
                                    HD_DISPATCH_CYCLES};
}

static double cycles_of(const struct hd_config *config, const struct hd_behaviour *behaviour,
                        const struct hd_shape *shape, const struct work *work) {
    struct demand demand = demand_of(config, behaviour, shape, work);
    double slots = shape->slots, group_warps = hd_shape_warps(config, shape);
    double each = work->busy_warps / work->busy_groups, left = fmod(work->busy_groups, slots);
    double full = floor(work->busy_groups / slots) * round_cycles(demand, slots * each);
    double last = left ? round_cycles(demand, left * each) : 0;

    /* Groups without work pass through whichever slots are free. */
    double idle_group =
        work->idle_ops * fmax(hd_turn_cycles(config), group_warps) + HD_DISPATCH_CYCLES;
    double idle_slots = (work->groups - work->busy_groups) * idle_group;
    double cycles = full + fmax(last, (last * left + idle_slots) / slots) +
                    work->busy_groups * (group_warps - each) * work->idle_ops;
    double rounds = ceil(work->busy_groups / slots);
    cycles *= 1 + work->wait * (rounds > 1 ? config->groups / slots : 1);
    return fmax(cycles, work->groups * HD_DISPATCH_CYCLES) + DOUBT * rounds * demand.alone +
           slots * group_warps * hd_warp_setup_cycles(config) + fixed_cycles(config);
}

double hd_estimate_cycles(const struct hd_scene *scene, const struct hd_behaviour *behaviour,
                          struct hd_shape *shape, uint32_t fewest_slots, double bound) {
    const struct hd_config *config = scene->config;
    uint32_t guard = hd_guard_ops(scene->launch, shape);
    struct work work = {.groups = 1,
                        .busy_groups = 1,
                        .busy_warps = count_busy_warps(config, behaviour, shape),
                        .wait = EVEN_WAIT,
                        .ops = behaviour->counts.instructions + guard,
                        .idle_ops = IDLE_WARP + guard};
    if (work.busy_warps * work.ops + fixed_cycles(config) >= bound)
        return INFINITY;
    for (int d = 0; d < 3; d++) {
        work.groups *= (double)hd_divide_up(scene->launch->global[d], shape->group[d]);
        work.busy_groups *= (double)hd_divide_up(behaviour->busy[d], shape->group[d]);
    }
    find_transactions(config, behaviour, shape, work.transactions);
    for (size_t s = 0; s < behaviour->stream_count; s++) {
        work.ops += behaviour->streams[s].accesses * (work.transactions[s] - 1);
        if (behaviour->streams[s].space == HD_UNKNOWN_SPACE)
            work.wait = UNEVEN_WAIT;
    }

    double best = INFINITY;
    for (struct hd_shape trial = *shape; trial.slots >= fewest_slots; trial.slots--) {
        /* With fewer slots still, the warps' turns alone would take too long. */
        double rounds = ceil(work.busy_groups / trial.slots);
        if (rounds * work.ops * hd_turn_cycles(config) + fixed_cycles(config) >= fmin(best, bound))
            break;
        double cycles = cycles_of(config, behaviour, &trial, &work);
        if (cycles < best)
            best = cycles, *shape = trial;
        else if (cycles > PAST_THE_BEST * best)
            break;
    }
    return best;
}
