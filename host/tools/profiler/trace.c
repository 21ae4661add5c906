/* Steps as text, or as Chrome's trace events, which Perfetto opens. */
#include "host/base/numbers.h"
#include "host/driver/report/report.h"
#include "host/tools/profiler/mask.h"
#include "host/tools/profiler/reports.h"
#include "hw/decode.h"

#include <stdlib.h>

/* ---- Text ---- */

/* "FILE:LINE:COLUMN text", from the lines of a fault's report. */
static void print_source(FILE *out, const struct hd_launch *launch, uint32_t pc) {
    struct hd_error report = {0};
    hd_append_pc(&report, launch, pc);
    for (char *rest = report.text + strlen("\n  at "); rest;) {
        const char *part = strsep(&rest, "\n");
        fprintf(out, "  %s", part + strspn(part, " "));
    }
}

void hd_write_text_trace(FILE *out, struct hd_reader *reader) {
    struct hd_launch_identity shown = {0};
    while (hd_reader_next(reader)) {
        if (reader->header.kind != HD_RECORD_STEPS)
            continue;
        const struct hd_launch_identity *identity = reader->payload;
        const struct hd_config *config = &identity->config;
        int width = (int)hd_max(config->lanes, strlen("lanes"));
        if (identity->process != shown.process || identity->device != shown.device ||
            identity->first_cycle != shown.first_cycle)
            fprintf(out, "# kernel %s on %s:%s\n#  cycle warp     pc %*s %-10s %-28s  source\n",
                    hd_kernel_name(&reader->launch), identity->device_kind, config->name, width,
                    "lanes", "stall", "instruction");
        shown = *identity;
        for (struct hd_steps steps = hd_steps_of(reader); steps.first < steps.end; steps.first++) {
            const struct hd_cycle *cycle = &steps.first->cycle;
            if (!cycle->has_warp)
                continue;
            uint32_t lanes = cycle->served ? cycle->served : cycle->lanes;
            fprintf(out, "%8" PRIu64 " %4u %6x %*s %-10s %-28s", steps.first->number, cycle->warp,
                    cycle->pc, width, hd_mask_text(lanes, config->lanes).text,
                    hd_stall_name(reader, cycle->counter),
                    hd_disassemble(config, hd_word_at(&reader->launch, cycle->pc)).text);
            print_source(out, &reader->launch, cycle->pc);
            fputc('\n', out);
        }
    }
}

/* ---- Perfetto ---- */

enum { LAUNCH_TRACK = 1, GAP_TRACK, FIRST_WARP_TRACK, TRACKS = FIRST_WARP_TRACK + HD_MAX_WARPS };

/* A slice lasts until the next on its track begins. */
struct device {
    struct device *next;
    struct hd_launch_identity identity;
    int number;
    struct slice {
        cJSON *event;
        uint64_t start;
    } open[TRACKS];
};

struct trace {
    FILE *out;
    const struct hd_reader *reader;
    struct hd_window window;
    struct device *devices;
    const char *separator;
};

static cJSON *new_event(const struct device *device, int track, const char *phase,
                        const char *name) {
    cJSON *event = cJSON_CreateObject();
    cJSON_AddStringToObject(event, "ph", phase);
    hd_json_add_text(event, "name", name);
    cJSON_AddNumberToObject(event, "pid", device->number);
    cJSON_AddNumberToObject(event, "tid", device->number * 100 + track);
    cJSON_AddObjectToObject(event, "args");
    return event;
}

static void emit(struct trace *trace, cJSON *event) {
    char *text = cJSON_PrintUnformatted(event);
    if (text)
        fprintf(trace->out, "%s%s", trace->separator, text);
    trace->separator = ",\n";
    cJSON_free(text);
    cJSON_Delete(event);
}

static void name_track(struct trace *trace, const struct device *device, int track,
                       const char *kind, const char *name) {
    cJSON *event = new_event(device, track, "M", kind);
    hd_json_add_text(cJSON_GetObjectItem(event, "args"), "name", name);
    emit(trace, event);
}

static struct device *device_of(struct trace *trace) {
    const struct hd_launch_identity *identity = trace->reader->payload;
    struct device *device = trace->devices;
    while (device && (device->identity.process != identity->process ||
                      device->identity.device != identity->device))
        device = device->next;
    if (device || !(device = malloc(sizeof *device)))
        return device;
    *device = (struct device){trace->devices, *identity,
                              .number = trace->devices ? trace->devices->number + 1 : 1};
    trace->devices = device;
    char name[64];
    snprintf(name, sizeof name, "%s:%s", identity->device_kind, identity->config.name);
    name_track(trace, device, LAUNCH_TRACK, "process_name", name);
    name_track(trace, device, LAUNCH_TRACK, "thread_name", "launches");
    name_track(trace, device, GAP_TRACK, "thread_name", "no warp at commit");
    for (unsigned warp = 0; warp < identity->config.warps; warp++) {
        snprintf(name, sizeof name, "warp %02u", warp);
        name_track(trace, device, FIRST_WARP_TRACK + (int)warp, "thread_name", name);
    }
    return device;
}

/* In whole nanoseconds, so that a slice ends exactly where the next begins. */
static void close_slice(struct trace *trace, struct device *device, int track, uint64_t end) {
    struct slice *slice = &device->open[track];
    if (!slice->event)
        return;
    uint32_t mhz = device->identity.config.clock_mhz;
    uint64_t from = slice->start * 1000 / mhz,
             to = (slice->start < trace->window.end ? hd_min(end, trace->window.end) : end) * 1000 /
                  mhz;
    cJSON_AddNumberToObject(cJSON_GetObjectItem(slice->event, "args"), "cycle",
                            (double)slice->start);
    cJSON_AddNumberToObject(slice->event, "ts", (double)from / 1000);
    cJSON_AddNumberToObject(slice->event, "dur", (double)(to - from) / 1000);
    emit(trace, slice->event);
    slice->event = NULL;
}

static cJSON *open_slice(struct device *device, int track, const char *name, uint64_t start) {
    device->open[track] = (struct slice){new_event(device, track, "X", name), start};
    return cJSON_GetObjectItem(device->open[track].event, "args");
}

static void add_step(struct trace *trace, struct device *device, const struct hd_step *step) {
    const struct hd_launch *launch = &trace->reader->launch;
    const struct hd_config *config = &device->identity.config;
    const struct hd_cycle *cycle = &step->cycle;
    const char *stall = hd_stall_name(trace->reader, cycle->counter);
    close_slice(trace, device, GAP_TRACK, step->number);
    if (!cycle->has_warp) {
        open_slice(device, GAP_TRACK, stall, step->number);
        return;
    }
    int track = FIRST_WARP_TRACK + cycle->warp;
    uint32_t word = hd_word_at(launch, cycle->pc);
    const struct hd_binary_line *row = hd_line_at(launch, cycle->pc);
    char name[128];
    snprintf(name, sizeof name, "%s%s%s", stall, *stall ? ": " : "",
             hd_disassemble(config, word).text);
    close_slice(trace, device, track, step->number);
    cJSON *details = open_slice(device, track, name, step->number);
    cJSON_AddNumberToObject(details, "pc", cycle->pc);
    cJSON_AddNumberToObject(details, "line", row ? row->line : 0);
    cJSON_AddStringToObject(
        details, "lanes",
        hd_mask_text(cycle->served ? cycle->served : cycle->lanes, config->lanes).text);
    if (cycle->arrives && HD_FIELD(word, OPCODE) == HD_OP_EXIT)
        close_slice(trace, device, track, step->number + 1);
}

static void end_launch(struct trace *trace, struct device *device) {
    const struct hd_launch_record *record = trace->reader->payload;
    const struct hd_launch_identity *identity = &record->identity;
    uint64_t end = identity->first_cycle + record->cycles;
    if (end > trace->window.first && identity->first_cycle < trace->window.end)
        open_slice(device, LAUNCH_TRACK, hd_kernel_name(&trace->reader->launch),
                   hd_max(identity->first_cycle, trace->window.first));
    for (int track = 0; track < TRACKS; track++)
        close_slice(trace, device, track, end);
}

void hd_write_perfetto_trace(FILE *out, struct hd_reader *reader, struct hd_window window) {
    struct trace trace = {out, reader, window, NULL, ""};
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", out);
    while (hd_reader_next(reader)) {
        struct device *device =
            reader->header.kind == HD_RECORD_TRANSFER ? NULL : device_of(&trace);
        if (!device)
            continue;
        for (struct hd_steps steps = hd_steps_of(reader); steps.first < steps.end; steps.first++)
            add_step(&trace, device, steps.first);
        if (reader->header.kind == HD_RECORD_LAUNCH)
            end_launch(&trace, device);
    }
    for (struct device *device = trace.devices, *next; device; device = next) {
        for (int track = 0; track < TRACKS; track++)
            close_slice(&trace, device, track, device->open[track].start + 1);
        next = device->next;
        free(device);
    }
    fputs("\n]}\n", out);
}
