/* The whole program in a profile: its launches and transfers one after another, and a baseline. */
#include "host/tools/profiler/reports.h"

enum { MAX_EVENTS = 10000 };

void hd_add_seconds(cJSON *object, const struct hd_config *config, uint64_t cycles,
                    uint64_t estimated_cycles) {
    if (estimated_cycles)
        cJSON_AddNumberToObject(object, "estimated_cycles", (double)estimated_cycles);
    cJSON_AddNumberToObject(object, "seconds",
                            (double)(estimated_cycles ? estimated_cycles : cycles) /
                                config->clock_mhz / 1e6);
}

/* NULL once there are too many. */
static cJSON *add_event(struct hd_events *events, const char *kind) {
    events->left_out += events->count == MAX_EVENTS;
    if (events->left_out)
        return events->last = NULL;
    events->count++;
    cJSON_AddItemToArray(events->list, events->last = cJSON_CreateObject());
    cJSON_AddStringToObject(events->last, "kind", kind);
    cJSON_AddNumberToObject(events->last, "start", events->seconds);
    return events->last;
}

/* Transfers in one direction that follow each other are one event. */
void hd_add_transfer_event(struct hd_events *events, const struct hd_transfer_record *transfer) {
    const char *kind = transfer->to_device ? "write" : "read";
    cJSON *event = strcmp(hd_json_string(events->last, "kind"), kind) == 0
                       ? events->last
                       : add_event(events, kind);
    if (!event)
        return;
    hd_json_add_to(event, "bytes", (double)transfer->bytes);
    hd_json_add_to(event, "seconds", (double)transfer->nanoseconds / 1e9);
    events->seconds += (double)transfer->nanoseconds / 1e9;
}

void hd_add_launch_event(struct hd_events *events, const struct hd_reader *reader, size_t kernel) {
    const struct hd_launch_record *record = reader->payload;
    cJSON *event = add_event(events, "launch");
    if (!event)
        return;
    cJSON_AddNumberToObject(event, "kernel", (double)kernel);
    hd_json_add_text(event, "name", hd_kernel_name(&reader->launch));
    hd_json_add_sizes(event, "global", record->global);
    hd_json_add_sizes(event, "local", record->local);
    cJSON_AddNumberToObject(event, "cycles", (double)record->cycles);
    hd_add_seconds(event, &record->identity.config, record->cycles, record->estimated_cycles);
    cJSON_AddBoolToObject(event, "failed", record->fault != HD_FAULT_NONE || record->unfinished);
    cJSON *counters = cJSON_AddObjectToObject(event, "counters");
    for (size_t counter = 0; counter < HD_MAX_COUNTERS; counter++)
        if (record->counters[counter] && hd_counts_cycles(reader->names.name[counter]))
            cJSON_AddNumberToObject(counters, reader->names.name[counter],
                                    (double)record->counters[counter]);
    events->seconds += hd_json_number(event, "seconds");
}

static void copy_numbers(cJSON *to, const cJSON *from) {
    const cJSON *member;
    cJSON_ArrayForEach(member, from) {
        if (cJSON_IsNumber(member) && member->string)
            cJSON_AddNumberToObject(to, member->string, member->valuedouble);
    }
}

static void copy_entries(cJSON *to, const cJSON *from, const char *key) {
    cJSON *list = cJSON_AddArrayToObject(to, key);
    const cJSON *entry;
    cJSON_ArrayForEach(entry, cJSON_GetObjectItem(from, key)) {
        cJSON *copy = cJSON_CreateObject();
        cJSON_AddItemToArray(list, copy);
        hd_json_add_text(copy, "name", hd_json_string(entry, "name"));
        hd_json_add_text(copy, "kind", hd_json_string(entry, "kind"));
        copy_numbers(copy, entry);
    }
}

void hd_add_baseline(cJSON *profile, const cJSON *earlier) {
    cJSON *baseline = cJSON_AddObjectToObject(profile, "baseline");
    const cJSON *first = cJSON_GetArrayItem(cJSON_GetObjectItem(earlier, "kernels"), 0);
    const cJSON *device = cJSON_GetObjectItem(first, "device");
    bool only_counts = !hd_kind_is_timed(hd_json_string(device, "kind")) &&
                       !hd_json_number(first, "estimated_cycles");
    struct hd_error name;
    hd_error_format(&name, "%.20s:%.20s%s", hd_json_string(device, "kind"),
                    hd_json_string(device, "name"),
                    only_counts ? ", which only counted instructions" : "");
    hd_json_add_text(baseline, "device", name.text);
    copy_numbers(cJSON_AddObjectToObject(baseline, "time"), cJSON_GetObjectItem(earlier, "time"));
    copy_entries(baseline, earlier, "kernels");
    copy_entries(baseline, earlier, "events");
}
