/* Estimates what a launch moves between the cache and the memory. The resident work-items are taken
 * to keep in step, so each line of the typical one stands for several. */
#include "host/base/numbers.h"
#include "host/driver/shape/behaviour.h"

#include <math.h>
#include <stdlib.h>

enum { WAYS = 4 };

/* Lines outlast their box while they leave a way of each set to the next. */
#define ROOMY_SHARE ((WAYS - 1.0) / WAYS)

/* Lines count as adjacent if they are this share of their span. */
#define ADJACENT_SHARE 0.7

/* The lines that hold `run` bytes for each work-item of a box, on average over its places. */
static double lines_of_box(const struct hd_stream *stream, const double box[3], double run,
                           uint32_t line) {
    int by_stride[3] = {0, 1, 2};
    for (int i = 0; i < 3; i++) {
        int *pair = by_stride + i % 2, first = pair[0];
        if (llabs(stream->strides[first]) > llabs(stream->strides[pair[1]]))
            pair[0] = pair[1], pair[1] = first;
    }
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

/* The lines that a box of work-items touches in all. */
static double footprint(const struct hd_config *config, const struct hd_stream *stream,
                        const double box[3], double warps) {
    uint32_t line = hd_line_bytes(config);
    if (stream->space != HD_GLOBAL_SPACE)
        return stream->space == HD_PRIVATE_SPACE ? warps * stream->lines : 0;
    double apart = stream->lines * lines_of_box(stream, box, stream->access_bytes, line);
    double span = (double)stream->highest - stream->lowest + stream->access_bytes;
    return fmin(fmin(apart, lines_of_box(stream, box, span, line)),
                ceil((double)stream->buffer_bytes / line));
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

/* The share of reuses that miss. A line is at risk if others fill its set: adjacent lines spread
 * evenly over the sets, and scattered ones as if by chance. Warps drift apart, so not every such
 * reuse misses: the last factor is fitted to kernels that walk 128 to 512 rows at once. */
static double loss(const struct hd_config *config, double adjacent, double scattered) {
    double sets = (double)config->cache_bytes / WAYS / hd_line_bytes(config);
    double taken = fmin(fmax(adjacent / sets - adjacent / (adjacent + scattered), 0), WAYS);
    int free_ways = WAYS - (int)taken;
    double part = taken - floor(taken);
    double at_risk = (1 - part) * chance_of_at_least(free_ways, scattered / sets) +
                     part * chance_of_at_least(free_ways - 1, scattered / sets);
    return at_risk * fmin(1, 0.1 + 0.1 * (adjacent + scattered) / sets);
}

/* The lines that the resident work-items touch of each stream: in one access, in all, and those
 * from their first to their last. */
struct spread {
    double at_once[HD_MAX_STREAMS], in_all[HD_MAX_STREAMS], span[HD_MAX_STREAMS];
};

static double count_lost_reuses(const struct hd_config *config,
                                const struct hd_behaviour *behaviour,
                                const struct hd_stream *stream, const struct spread *spread) {
    double lost = 0;
    for (const struct hd_reuses *reuses = stream->reuses;
         reuses < stream->reuses + HD_REUSE_BUCKETS; reuses++) {
        if (!reuses->count)
            continue;
        double adjacent = 0, scattered = 0;
        for (size_t s = 0; s < behaviour->stream_count; s++) {
            double lines =
                fmin(spread->at_once[s] * reuses->between[s] / reuses->count, spread->in_all[s]);
            *(lines >= ADJACENT_SHARE * spread->span[s] ? &adjacent : &scattered) += lines;
        }
        lost += reuses->count * loss(config, adjacent, scattered);
    }
    return lost;
}

static double span_of(const struct hd_stream *stream, const double box[3], uint32_t line) {
    double bytes = 0;
    for (int d = 0; d < 3; d++)
        bytes += fabs((double)stream->strides[d]) * (box[d] - 1);
    return (bytes + stream->highest - stream->lowest) / line;
}

struct hd_traffic hd_estimate_traffic(const struct hd_config *config,
                                      const struct hd_behaviour *behaviour,
                                      const struct hd_shape *shape,
                                      const struct hd_service *services) {
    const struct hd_stream *streams = behaviour->streams;
    uint32_t line = hd_line_bytes(config);
    double warps = shape->slots * hd_shape_warps(config, shape), box[3], total = 0;
    double lines[HD_MAX_STREAMS], lost[HD_MAX_STREAMS];
    struct spread spread;
    resident_box(behaviour, shape, box);
    double rounds = count_boxes(behaviour, box);
    for (size_t s = 0; s < behaviour->stream_count; s++) {
        spread.at_once[s] = streams[s].space == HD_PRIVATE_SPACE
                                ? warps
                                : lines_of_box(&streams[s], box, streams[s].access_bytes, line);
        spread.span[s] = span_of(&streams[s], box, line);
        total += lines[s] = spread.in_all[s] = footprint(config, &streams[s], box, warps);
    }
    for (size_t s = 0; s < behaviour->stream_count; s++)
        lost[s] =
            rounds * spread.at_once[s] * count_lost_reuses(config, behaviour, &streams[s], &spread);

    /* While a box's lines fit with room to spare, the next box finds those that they share. */
    for (int d = 0; d < 3 && total * line <= ROOMY_SHARE * config->cache_bytes; d++) {
        box[d] = behaviour->busy[d];
        total = 0;
        for (size_t s = 0; s < behaviour->stream_count; s++)
            total += lines[s] = footprint(config, &streams[s], box, warps);
    }

    struct hd_traffic traffic = {0};
    for (size_t s = 0; s < behaviour->stream_count; s++) {
        double moved = count_boxes(behaviour, box) * lines[s] + lost[s];
        traffic.written += streams[s].stores ? moved : 0;
        /* A store that covers its lines fetches nothing. */
        if (!streams[s].loads &&
            services[s].lanes * streams[s].access_bytes >= services[s].transactions * line)
            continue;
        traffic.fetched += moved;
        traffic.waits += moved / rounds * fmin(services[s].transactions / spread.at_once[s], 1);
    }
    return traffic;
}
