/* The steps of "A launch" in docs/reference/link.md. */
#include "host/base/journal.h"
#include "host/base/settings.h"
#include "host/driver/check/marks.h"
#include "host/driver/hooks.h"
#include "host/driver/launch/run.h"
#include "host/driver/memory/wipe.h"
#include "host/driver/shape/loop.h"
#include "host/driver/shape/shape.h"

#include <stdlib.h>

/* The debugger and the search for races take a lane's number for its work-item's. */
static bool may_reshape(const struct hd_launch *launch) {
    return launch->kernel->freedoms && !launch->whole && hd_setting_is_on(HD_SETTING_RESHAPE) &&
           !hd_setting_text(HD_RUN_DEBUG) && !hd_checking() &&
           (launch->global[0] > 1 || launch->global[1] > 1 || launch->global[2] > 1);
}

static bool choose_shape(struct hd_run *run, struct hd_launch *launch) {
    const struct hd_config *config = &run->device->config;
    struct hd_shape *shape = &launch->shape;
    *shape = hd_plain_shape(config, launch);
    if (may_reshape(launch) && !hd_try_looping(config, launch)) {
        struct hd_run trial = *run;
        hd_place_nominally(&trial);
        hd_lay_out_arguments(&trial);
        struct hd_scene scene = {.config = config,
                                 .launch = run->launch,
                                 .placement = &trial.placement,
                                 .bank = trial.constant_bank.values,
                                 .block = trial.block,
                                 .block_bytes = trial.footprint.block,
                                 .data_address = hd_data_address(&trial)};
        if (!hd_recall_shape(run->device, &scene, shape, run->error))
            return false;
    }
    run->warps = shape->slots * hd_shape_warps(config, shape);
    return true;
}

static bool execute(struct hd_run *run) {
    struct hd_device *device = run->device;
    uint32_t status[HD_STATUS_WORDS] = {0};
    struct hd_followers followers;
    if (!hd_wipe_board(device, run->error) || !hd_place_launch(run) || !hd_set_up_launch(run) ||
        !hd_lend_marks(device, run->launch, hd_marks_address(run), run->error) ||
        !hd_notify_launch_begins(&followers, device, run->launch, &run->placement, run->error))
        return false;
    bool started = hd_start_launch(run), ended = started && hd_await_end(run, status);
    if (started && !ended)
        hd_stop_launch(device->link, &(struct hd_error){0});
    if (!hd_notify_launch_ended(&followers, ended ? status : NULL, run->error) || !ended)
        return false;
    device->cycles += hd_status_cycles(status);
    uint32_t mhz = device->config.clock_mhz;
    device->time_ns += (hd_status_cycles(status) * 1000 + mhz / 2) / mhz;
    return hd_report_outcome(run, status);
}

static bool run_on_open_device(struct hd_device *device, const struct hd_launch *launch,
                               struct hd_error *error) {
    struct hd_launch shaped = *launch;
    struct hd_run run = {
        .device = device, .launch = &shaped, .footprint = hd_footprint(launch), .error = error};
    run.claims = calloc(HD_CLAIM_ARGUMENTS + launch->kernel->arguments.count, sizeof *run.claims);
    run.regions = calloc(HD_CLAIM_ARGUMENTS + launch->kernel->arguments.count, sizeof *run.regions);
    run.block = calloc(run.footprint.block + 1, 1);
    run.placement.arguments = calloc(launch->kernel->arguments.count + 1, sizeof(uint32_t));
    bool succeeded = run.claims && run.regions && run.block && run.placement.arguments
                         ? choose_shape(&run, &shaped) && execute(&run)
                         : HD_NO_MEMORY(error);
    succeeded =
        hd_collect_marks(device, launch, succeeded ? hd_marks_address(&run) : 0, succeeded, error);
    /* Code may be half loaded, or a wild kernel may have written over it. */
    if (!succeeded)
        hd_forget_code(device);
    free(run.claims);
    free(run.regions);
    free(run.block);
    free(run.placement.arguments);
    return succeeded;
}

/* A bit of `short_sides` chooses the last, short group of a dimension. False if the part is empty.
 */
static bool cut_part(const struct hd_launch *whole, unsigned short_sides, struct hd_launch *part) {
    *part = *whole;
    for (int d = 0; d < 3; d++) {
        uint32_t full = whole->global[d] / whole->local[d],
                 rest = whole->global[d] % whole->local[d];
        if (rest)
            part->whole = whole;
        part->global[d] -= rest;
        if (short_sides >> d & 1) {
            part->first_group[d] = full;
            part->local[d] = rest;
            part->global[d] = (full + 1) * rest;
            part->offset[d] += full * (whole->local[d] - rest);
        }
    }
    return part->global[0] && part->global[1] && part->global[2];
}

static bool run_parts(struct hd_device *device, const struct hd_launch *launch,
                      struct hd_error *error) {
    struct hd_launch part;
    for (unsigned short_sides = 0; short_sides < 1 << 3; short_sides++)
        if (cut_part(launch, short_sides, &part) && !run_on_open_device(device, &part, error))
            return false;
    return true;
}

bool hd_run_launch(struct hd_device *device, const struct hd_launch *launch,
                   struct hd_error *error) {
    int lock = hd_journal_begin_launch(hd_kernel_name(launch));
    bool succeeded = hd_validate_settings(error) && hd_device_open(device, error) &&
                     run_parts(device, launch, error);
    if (!succeeded && !error->quiet)
        hd_journal_add(HD_ENTRY_FAULT, hd_kernel_name(launch), error->text);
    hd_journal_end_launch(lock);
    return succeeded;
}
