/* Estimates what a launch moves between the cache and the memory. The resident work-items are taken
 * to keep in step, so each line of the typical one stands for several. */
#include "host/base/numbers.h"
#include "host/driver/shape/behaviour.h"

#include <math.h>
#include <stdlib.h>

enum { WAYS = 4 };

/* Lines leave in the order of their arrival, so one that two boxes share must outlast the rest of
 * its own box and about half of the next. */
#define OVERLAP 1.5

/* Lines count as adjacent if they are this share of their span. */
#define ADJACENT_SHARE 0.7

/* The lines that hold `run` bytes for each work-item of a box, on average over its places. */
static double lines_of_box(const struct hd_stream *stream, const double box[3], double run,
                           uint32_t line) {
    const int *by_stride = stream->by_stride;
    double runs = 1;
    uint32_t alignment = line;
    for (int i = 0; i < 3; i++) {
        double stride = fabs((double)stream->strides[by_stride[i]]), count = box[by_stride[i]];
        bool joins = runs == 1 && stride <= fmax(run, line);
        alignment |= (uint32_t)(uint64_t)(joins ? stride * count : stride);
        run += joins ? stride * (count - 1) : 0;
        runs *= joins ? 1 : count;
    }
    alignment &= -alignment;
    return runs * (1 + floor((run - 1) / alignment) * alignment / line);
}

/* A stencil's accesses are those of its neighbours, so they only make the box larger. */
static double lines_with_halo(const struct hd_stream *stream, const double box[3], uint32_t line) {
    double larger[3];
    for (int d = 0; d < 3; d++)
        larger[d] = box[d] + hd_length(stream->halo[d]);
    return lines_of_box(stream, larger, hd_length(stream->rest) + stream->access_bytes, line);
}

/* The core takes groups x first. */
static void resident_box(const struct hd_behaviour *behaviour, const struct hd_shape *shape,
                         double box[3]) {
    double groups = shape->slots;
    for (int d = 0; d < 3; d++) {
        box[d] = fmin(behaviour->busy[d], fmax(groups, 1) * shape->group[d]);
        groups /= (double)hd_divide_up(behaviour->busy[d], shape->group[d]);
    }
}

static double count_boxes(const struct hd_behaviour *behaviour, const double box[3]) {
    return behaviour->busy[0] / box[0] * behaviour->busy[1] / box[1] * behaviour->busy[2] / box[2];
}

/* The chance of at least `count` lines in a set that gets `mean` of them at random. */
static double chance_of_at_least(int count, double mean) {
    double fewer = 0, term = exp(-mean);
    for (int lines = 0; lines < count; lines++) {
        fewer += term;
        term *= mean / (lines + 1);
    }
    return 1 - fewer;
}

/* Lines in use at one time. Adjacent ones spread evenly over the sets, and others as if by chance.
 */
struct crowd {
    double adjacent, scattered;
};

static void join(struct crowd *crowd, double lines, double span) {
    *(lines >= ADJACENT_SHARE * span ? &crowd->adjacent : &crowd->scattered) += lines;
}

static double count_sets(const struct hd_config *config) {
    return (double)config->cache_bytes / WAYS / hd_line_bytes(config);
}

/* The share of the lines whose set is filled by others. */
static double at_risk(const struct hd_config *config, struct crowd crowd) {
    double sets = count_sets(config),
           own = crowd.adjacent / fmax(crowd.adjacent + crowd.scattered, 1);
    double taken = fmin(fmax(crowd.adjacent / sets - own, 0), WAYS), part = taken - floor(taken);
    int free_ways = WAYS - (int)taken;
    return (1 - part) * chance_of_at_least(free_ways, crowd.scattered / sets) +
           part * chance_of_at_least(free_ways - 1, crowd.scattered / sets);
}

/* Warps drift apart, so not every reuse of a line at risk misses. The share is fitted to kernels
 * that walk 128 to 512 rows at once. */
static double loss(const struct hd_config *config, struct crowd crowd) {
    double for_each_set = (crowd.adjacent + crowd.scattered) / count_sets(config);
    return at_risk(config, crowd) * fmin(1, 0.1 + 0.1 * for_each_set);
}

/* The lines that a box of work-items touches of each stream: in one access, in all, and those from
 * its first to its last. */
struct spread {
    double at_once[HD_MAX_STREAMS], in_all[HD_MAX_STREAMS], span[HD_MAX_STREAMS];
};

static void find_spread(const struct hd_config *config, const struct hd_behaviour *behaviour,
                        const double box[3], double warps, struct spread *spread) {
    uint32_t line = hd_line_bytes(config);
    for (size_t s = 0; s < behaviour->stream_count; s++) {
        const struct hd_stream *stream = &behaviour->streams[s];
        double span = hd_length(stream->offsets) + stream->access_bytes, reach = 0;
        for (int d = 0; d < 3; d++)
            reach += fabs((double)stream->strides[d]) * (box[d] - 1);
        spread->span[s] = (span + reach) / line;
        spread->at_once[s] = warps;
        spread->in_all[s] = warps * stream->lines;
        if (stream->space != HD_GLOBAL_SPACE)
            continue;
        spread->at_once[s] = lines_of_box(stream, box, stream->access_bytes, line);
        spread->in_all[s] =
            fmin(fmin(stream->lines * spread->at_once[s], lines_with_halo(stream, box, line)),
                 ceil((double)stream->buffer_bytes / line));
    }
}

/* The times that a work-item comes back to a line of this stream and finds it gone. */
static double count_lost_reuses(const struct hd_config *config,
                                const struct hd_behaviour *behaviour,
                                const struct hd_stream *stream, const struct spread *spread) {
    double lost = 0;
    for (const struct hd_reuses *reuses = stream->reuses;
         reuses < stream->reuses + HD_REUSE_BUCKETS; reuses++) {
        if (!reuses->count)
            continue;
        struct crowd crowd = {0};
        for (size_t s = 0; s < behaviour->stream_count; s++)
            join(&crowd,
                 fmin(spread->at_once[s] * reuses->between[s] / reuses->count, spread->in_all[s]),
                 spread->span[s]);
        lost += reuses->count * loss(config, crowd);
    }
    return lost;
}

/* The next box along x finds the lines that it shares with this one, unless they are crowded out.
 * The same holds for the next row of boxes, and for the next plane. */
static void deduct_shared_lines(const struct hd_config *config,
                                const struct hd_behaviour *behaviour, double box[3], double warps,
                                struct spread spread, double *moved) {
    double kept = 1;
    for (int d = 0; d < 3; d++) {
        if (box[d] == behaviour->busy[d])
            continue;
        struct crowd crowd = {0};
        for (size_t s = 0; s < behaviour->stream_count; s++)
            join(&crowd, OVERLAP * spread.in_all[s], OVERLAP * spread.span[s]);
        kept *= 1 - at_risk(config, crowd);
        double boxes = count_boxes(behaviour, box);
        struct spread longer;
        box[d] = behaviour->busy[d];
        find_spread(config, behaviour, box, warps, &longer);
        for (size_t s = 0; s < behaviour->stream_count; s++)
            moved[s] -=
                kept * (boxes * spread.in_all[s] - count_boxes(behaviour, box) * longer.in_all[s]);
        spread = longer;
    }
}

struct hd_traffic hd_estimate_traffic(const struct hd_config *config,
                                      const struct hd_behaviour *behaviour,
                                      const struct hd_shape *shape, const double *transactions) {
    const struct hd_stream *streams = behaviour->streams;
    double warps = shape->slots * hd_shape_warps(config, shape), box[3], moved[HD_MAX_STREAMS];
    struct spread spread;
    resident_box(behaviour, shape, box);
    find_spread(config, behaviour, box, warps, &spread);
    double rounds = count_boxes(behaviour, box);
    for (size_t s = 0; s < behaviour->stream_count; s++)
        moved[s] = rounds *
                   (spread.in_all[s] +
                    spread.at_once[s] * count_lost_reuses(config, behaviour, &streams[s], &spread));
    deduct_shared_lines(config, behaviour, box, warps, spread, moved);

    struct hd_traffic traffic = {0};
    for (size_t s = 0; s < behaviour->stream_count; s++) {
        traffic.written += streams[s].stores ? moved[s] : 0;
        if (!streams[s].loads)
            continue; /* A store fetches nothing. */
        traffic.fetched += moved[s];
        traffic.waits += moved[s] / rounds * fmin(transactions[s] / spread.at_once[s], 1);
    }
    return traffic;
}
