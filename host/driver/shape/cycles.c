/* Estimates the cycles of a launch in one shape. Its groups run in rounds, and a round lasts as
 * long as the slowest of the pipeline, the memory and a single warp. */
#include "host/base/numbers.h"
#include "host/driver/shape/behaviour.h"
#include "hw/abi/rates.h"

#include <math.h>

/* The core's times in cycles, as docs/hardware/ gives them. */
enum {
    TURN = 18,      /* From one micro-op of a warp to its next, with an issue queue */
    SHORT_TURN = 8, /* And without */
    MISS = 50,      /* The wait for a line, apart from its transfer */
    DISPATCH = 24,  /* To start a group */
    WARP_SETUP = 3, /* For each resident warp, beside a cycle for each lane */
    IDLE_WARP = 4,  /* The instructions of a warp that finds nothing to do */
};

/* A slot waits for the slowest warp of its group, so of two equal shapes the smaller groups win. */
#define WAIT_FOR_EACH_WARP 0.005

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

/* A warp's transactions beyond one for each access. */
static double count_replays(const struct hd_config *config, const struct hd_behaviour *behaviour,
                            const struct hd_shape *shape, uint32_t *whole_lines) {
    double replays = 0, samples = 0;
    *whole_lines = UINT32_MAX;
    for (uint32_t n = 0; n < HD_STREAM_SAMPLES; n++) {
        struct warp warp;
        sample_warp(config, behaviour, shape, n, &warp);
        samples += warp.lanes != 0;
        for (size_t s = 0; warp.lanes && s < behaviour->stream_count; s++) {
            const struct hd_stream *stream = &behaviour->streams[s];
            uint32_t count = transactions(config, stream, &warp, stream->samples[n]);
            replays += (double)stream->accesses * (count - 1);
            if (__builtin_popcount(warp.lanes) * stream->access_bytes <
                count * hd_line_bytes(config))
                *whole_lines &= ~(1U << s);
        }
    }
    return replays / samples;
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

double hd_estimate_cycles(const struct hd_scene *scene, const struct hd_behaviour *behaviour,
                          struct hd_shape *shape, uint32_t fewest_slots, double bound) {
    const struct hd_config *config = scene->config;
    const struct hd_launch *launch = scene->launch;
    double groups = 1, busy_groups = 1, group_warps = hd_shape_warps(config, shape);
    for (int d = 0; d < 3; d++) {
        groups *= (double)hd_divide_up(launch->global[d], shape->group[d]);
        busy_groups *= (double)hd_divide_up(behaviour->busy[d], shape->group[d]);
    }
    double warps = count_busy_warps(config, behaviour, shape);
    double guard = hd_guard_instructions(launch, shape), ops = behaviour->instructions + guard;
    if (warps * ops >= bound)
        return INFINITY;

    uint32_t whole_lines;
    ops += count_replays(config, behaviour, shape, &whole_lines);
    double turn = hd_features(config) & HD_FEATURE_ISSUE_QUEUE ? TURN : SHORT_TURN;
    double float_cycles =
        behaviour->float_instructions * config->lanes / fmax(config->fma_units, 1);
    double line_cycles = (double)hd_line_bytes(config) / hd_memory_bytes_per_cycle(config);
    double idle =
        (groups * group_warps - warps) * (guard + IDLE_WARP) + (groups - busy_groups) * DISPATCH;

    double best = INFINITY;
    struct hd_shape trial = *shape;
    for (; trial.slots >= fewest_slots; trial.slots--) {
        struct hd_traffic traffic = {0};
        if (config->cache_bytes)
            traffic = hd_estimate_traffic(config, behaviour, &trial, whole_lines);
        double misses = traffic.fetched / warps;
        struct demand demand = {fmax(ops + misses, float_cycles),
                                (traffic.fetched + traffic.written) / warps * line_cycles,
                                ops * turn + misses * (MISS + line_cycles) + DISPATCH};
        double each = warps / busy_groups, left = fmod(busy_groups, trial.slots);
        double cycles =
            floor(busy_groups / trial.slots) * round_cycles(demand, trial.slots * each) +
            (left ? round_cycles(demand, left * each) : 0);
        cycles = fmax(cycles + idle, groups * DISPATCH) * (1 + WAIT_FOR_EACH_WARP * group_warps) +
                 trial.slots * group_warps * (config->lanes + WARP_SETUP);
        if (cycles < best)
            best = cycles, *shape = trial;
        /* Fewer warps can only take longer from here on. */
        if (warps / ((trial.slots - 1) * each) * ops * turn >= fmin(best, bound))
            break;
    }
    return best;
}
