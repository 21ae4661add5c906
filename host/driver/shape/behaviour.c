/* Finds a typical work-item, and sorts its accesses into streams. */
#include "host/driver/shape/behaviour.h"
#include "host/base/numbers.h"

#include <stdlib.h>

/* The lines that were touched, the latest first. One that has fallen off the end looks new. */
enum { HISTORY = 1 << (HD_REUSE_BUCKETS - 1) };
struct history {
    size_t count;
    struct visit {
        uint32_t line, stream;
    } visits[HISTORY + 1];
};

/* A work-item is followed no further. Its loops have shown their strides by then. */
enum { MOST_INSTRUCTIONS = 1 << 14 };

/* A work-item without work ends after a few comparisons, and at most a division or two. */
enum { IDLE_INSTRUCTIONS = 128 };

static bool is_busy(struct hd_probe *probe, const uint32_t item[3]) {
    struct hd_access access;
    hd_probe_start(probe, item, IDLE_INSTRUCTIONS);
    return hd_probe_next(probe, &access) ||
           hd_probe_counts(probe).instructions == IDLE_INSTRUCTIONS;
}

/* Programs round a range up to whole groups, so the work-items with work lie at its start. */
static bool find_busy_item(struct hd_probe *probe, const uint32_t global[3],
                           struct hd_behaviour *behaviour) {
    for (uint64_t share = 2; share <= 2 * HD_MAX_CHOSEN_GROUP; share *= 4) {
        for (int d = 0; d < 3; d++)
            behaviour->item[d] = global[d] / share;
        if (is_busy(probe, behaviour->item))
            return true;
    }
    return false;
}

static uint32_t busy_extent(struct hd_probe *probe, const struct hd_behaviour *behaviour,
                            int dimension, uint32_t extent) {
    uint32_t item[3], busy = behaviour->item[dimension], idle = extent;
    memcpy(item, behaviour->item, sizeof item);
    for (item[dimension] = extent - 1; idle - busy > 1; item[dimension] = busy + (idle - busy) / 2)
        *(is_busy(probe, item) ? &busy : &idle) = item[dimension];
    return idle;
}

static void choose_item(struct hd_probe *probe, const uint32_t global[3],
                        struct hd_behaviour *behaviour) {
    memcpy(behaviour->busy, global, sizeof behaviour->busy);
    if (!find_busy_item(probe, global, behaviour))
        return;
    uint32_t middle[3];
    for (int d = 0; d < 3; d++) {
        behaviour->busy[d] = busy_extent(probe, behaviour, d, global[d]);
        middle[d] = behaviour->busy[d] / 2;
    }
    if (is_busy(probe, middle))
        memcpy(behaviour->item, middle, sizeof middle);
}

static void find_buffer(const struct hd_scene *scene, uint32_t address, struct hd_stream *stream) {
    const struct hd_launch *launch = scene->launch;
    stream->space = HD_GLOBAL_SPACE;
    for (size_t i = 0; i < launch->kernel->arguments.count; i++) {
        stream->buffer = scene->placement->arguments[i];
        stream->buffer_bytes = launch->arguments[i].size;
        if (address - stream->buffer < stream->buffer_bytes)
            return;
    }
    stream->buffer = scene->data_address;
    stream->buffer_bytes = scene->placement->block + scene->block_bytes - scene->data_address;
    if (address - stream->buffer < stream->buffer_bytes)
        return;
    stream->buffer = stream->buffer_bytes = 0;
    if (address - HD_WINDOW_PRIVATE < launch->kernel->private_bytes)
        stream->space = HD_PRIVATE_SPACE;
    else if (address - HD_WINDOW_LOCAL < scene->config->local_bytes)
        stream->space = HD_LOCAL_SPACE;
    else
        stream->space = HD_UNKNOWN_SPACE;
}

static void sort_dimensions(struct hd_stream *stream) {
    for (int d = 0; d < 3; d++) {
        int i = d;
        for (; i && llabs(stream->strides[stream->by_stride[i - 1]]) > llabs(stream->strides[d]);
             i--)
            stream->by_stride[i] = stream->by_stride[i - 1];
        stream->by_stride[i] = d;
    }
}

/* The last stream takes the accesses for which there is no room. */
static struct hd_stream *stream_of(const struct hd_scene *scene, struct hd_behaviour *behaviour,
                                   const struct hd_access *access) {
    struct hd_stream found;
    find_buffer(scene, access->address, &found);
    struct hd_stream *stream = behaviour->streams;
    for (; stream < behaviour->streams + behaviour->stream_count; stream++)
        if (stream == &behaviour->streams[HD_MAX_STREAMS - 1] ||
            (stream->space == found.space && stream->buffer == found.buffer &&
             !memcmp(stream->strides, access->strides, sizeof stream->strides)))
            return stream;
    behaviour->stream_count++;
    *stream = (struct hd_stream){.space = found.space,
                                 .buffer = found.buffer,
                                 .buffer_bytes = found.buffer_bytes,
                                 .access_bytes = access->bytes};
    memcpy(stream->strides, access->strides, sizeof stream->strides);
    sort_dimensions(stream);
    return stream;
}

static void widen(struct hd_interval *interval, int64_t value) {
    interval->least = value < interval->least ? value : interval->least;
    interval->most = value > interval->most ? value : interval->most;
}

static void record_offset(struct hd_stream *stream, int64_t offset) {
    widen(&stream->offsets, offset);
    for (int i = 2; i >= 0 && stream->strides[stream->by_stride[i]]; i--) {
        int64_t stride = llabs(stream->strides[stream->by_stride[i]]);
        int64_t steps = (offset + (offset < 0 ? -stride : stride) / 2) / stride;
        widen(&stream->halo[stream->by_stride[i]], steps);
        offset -= steps * stride;
    }
    widen(&stream->rest, offset);
}

static void record_visit(struct hd_stream *stream, struct visit visit, struct history *history) {
    struct visit *visits = history->visits;
    size_t depth = 0;
    visits[history->count] = visit;
    while (visits[depth].line != visit.line || visits[depth].stream != visit.stream)
        depth++;
    bool is_new = depth == history->count;
    memmove(visits + 1, visits, depth * sizeof visit);
    visits[0] = visit;
    if (is_new) {
        stream->lines++;
        history->count += history->count < HISTORY;
        return;
    }
    struct hd_reuses *reuses = &stream->reuses[depth ? 32 - __builtin_clz(depth) : 0];
    reuses->count++;
    for (size_t i = 0; i <= depth; i++)
        reuses->between[visits[i].stream]++;
}

static void record(const struct hd_scene *scene, struct hd_behaviour *behaviour,
                   const struct hd_access *access, struct history *history) {
    struct hd_stream *stream = stream_of(scene, behaviour, access);
    for (uint32_t i = stream->accesses; i < HD_STREAM_SAMPLES; i++)
        stream->samples[i] = access->address;
    stream->accesses++;
    stream->loads |= access->loads;
    stream->stores |= access->stores;
    record_offset(stream, (int64_t)access->address - stream->samples[0]);

    /* A warp's stack has a line for each word. */
    uint32_t unit = stream->space == HD_PRIVATE_SPACE ? 4 : hd_line_bytes(scene->config);
    if (stream->space == HD_GLOBAL_SPACE || stream->space == HD_PRIVATE_SPACE)
        record_visit(stream, (struct visit){access->address / unit, stream - behaviour->streams},
                     history);
}

bool hd_study_launch(const struct hd_scene *scene, struct hd_behaviour *behaviour) {
    struct hd_probe *probe = hd_probe_create(scene);
    if (!probe)
        return false;
    choose_item(probe, scene->launch->global, behaviour);
    behaviour->stream_count = 0;
    struct history history = {0};
    hd_probe_start(probe, behaviour->item, MOST_INSTRUCTIONS);
    for (struct hd_access access; hd_probe_next(probe, &access);)
        record(scene, behaviour, &access, &history);
    behaviour->counts = hd_probe_counts(probe);
    free(probe);
    return true;
}
