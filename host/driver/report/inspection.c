#include "host/driver/report/inspection.h"

#include "host/base/journal.h"
#include "host/base/settings.h"
#include "host/driver/report/report.h"
#include "hw/abi/check.h"
#include "hw/inspector.h"

#include <stdio.h>

bool hd_prepare_inspection(struct hd_device *device, const struct hd_launch *launch,
                           const struct hd_placement *placement, struct hd_error *error) {
    const struct hd_transport *transport = hd_link_transport(device->link);
    struct hd_inspection inspection = {.shuffle_seed =
                                           (uint32_t)hd_setting_number(HD_SETTING_SHUFFLE)};
    if (!transport->inspector)
        return true;
    size_t count = hd_checking() && hd_finding_races() ? launch->kernel->arguments.count : 0;
    struct hd_watched_range *ranges = calloc(count + 1, sizeof *ranges);
    if (!ranges)
        return HD_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        if (launch->arguments[i].bo && !launch->arguments[i].read_only)
            ranges[inspection.range_count++] =
                (struct hd_watched_range){placement->arguments[i], launch->arguments[i].size};
    inspection.ranges = ranges;
    if (hd_kernel_checks(launch))
        inspection.fence_address = placement->block + offsetof(struct hd_check_header, fence);
    bool prepared = transport->inspector->prepare(transport->inspected, &inspection);
    free(ranges);
    return prepared || HD_NO_MEMORY(error);
}

static struct hd_work_item racer(const struct hd_launch *launch, struct hd_race_access access) {
    struct hd_work_item item = {.known = true, .index = access.item};
    for (int d = 0; d < 3; d++) {
        uint32_t groups = launch->global[d] / launch->local[d] - launch->first_group[d];
        item.group[d] = launch->first_group[d] + access.group % groups;
        access.group /= groups;
    }
    return item;
}

bool hd_check_global_races(struct hd_device *device, const struct hd_launch *launch,
                           const struct hd_placement *placement, struct hd_error *error) {
    const struct hd_transport *transport = hd_link_transport(device->link);
    struct hd_race race;
    if (!transport->inspector || !transport->inspector->race(transport->inspected, &race))
        return true;
    hd_error_format(error, "data race: %s", hd_access_name(race.later.kind));
    for (size_t i = 0; i < launch->kernel->arguments.count; i++) {
        uint32_t offset = race.address - placement->arguments[i];
        if (offset < launch->arguments[i].size) {
            hd_error_append(error, " at byte %u of ", offset);
            hd_append_argument(error, launch, i);
            break;
        }
    }
    hd_append_faulting_item(error, launch, racer(launch, race.later));
    hd_append_pc(error, launch, race.later.pc);
    hd_append_conflicting_access(error, launch, race.earlier.kind, racer(launch, race.earlier));
    hd_append_pc(error, launch, race.earlier.pc);
    return false;
}

static bool same_line(const struct hd_launch *launch, uint32_t pc, uint32_t other_pc) {
    const struct hd_binary_line *row = hd_line_at(launch, pc),
                                *other = hd_line_at(launch, other_pc);
    return row && other ? row->file == other->file && row->line == other->line &&
                              row->function == other->function
                        : pc == other_pc;
}

char *hd_describe_warps(struct hd_device *device, const struct hd_launch *launch,
                        const uint32_t status[HD_STATUS_WORDS]) {
    const struct hd_transport *transport = hd_link_transport(device->link);
    struct hd_warp_place places[HD_MAX_WARPS];
    size_t count =
               transport->inspector ? transport->inspector->warps(transport->inspected, places) : 0,
           size;
    if (!count && status)
        places[count++] =
            (struct hd_warp_place){status[HD_STATUS_FAULT_ITEM], status[HD_STATUS_FAULT_PC]};
    char *text = NULL;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    bool shown[HD_MAX_WARPS] = {false};
    for (size_t first = 0; first < count; first++) {
        if (shown[first])
            continue;
        struct hd_error part = {0};
        for (size_t i = first; i < count; i++) {
            if (!same_line(launch, places[first].pc, places[i].pc))
                continue;
            hd_error_append(&part, "%s%u", i == first ? "\n  warp " : ", ",
                            places[i].item / device->config.lanes);
            shown[i] = true;
        }
        hd_error_append(&part, ", from ");
        hd_append_item(&part, launch, hd_resident_item(device, launch, places[first].item));
        hd_append_pc(&part, launch, places[first].pc);
        fputs(part.text, out);
    }
    fclose(out);
    return text;
}
