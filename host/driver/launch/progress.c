/* The RTL is simulated hundreds of times more slowly than it runs, so on a terminal a long run says
 * that it is alive. */
#include "host/base/clock.h"
#include "host/base/settings.h"
#include "host/driver/launch/run.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { QUIET_MS = 3000, UPDATE_MS = 200 };

/* Over all launches, since a long run may be made of short ones. */
static atomic_uint_fast64_t simulated_ms;
static atomic_bool has_named_model;

static bool is_watched(const struct hd_run *run) {
    const struct hd_backend *backend = run->device->endpoint.backend;
    return backend->simulated && backend->timed && !hd_setting_text(HD_RUN_DEBUG) &&
           tcgetpgrp(STDERR_FILENO) == getpgrp();
}

void hd_start_meter(struct hd_run *run) {
    run->meter = (struct hd_meter){.is_on = is_watched(run), .counted_ms = hd_whole_ms()};
}

void hd_update_meter(struct hd_run *run, uint64_t cycles) {
    struct hd_meter *meter = &run->meter;
    if (!meter->is_on)
        return;
    uint64_t now = hd_whole_ms(), total = simulated_ms += now - meter->counted_ms;
    meter->counted_ms = now;
    if (total < QUIET_MS || now < meter->next_ms)
        return;
    if (!atomic_exchange(&has_named_model, true))
        fprintf(
            stderr,
            "heddle: the RTL is simulated cycle by cycle. The model is far faster, and "
            "estimates times:\n  give --device or HEDDLE_DEVICE with model: in place of rtl:\n");
    fprintf(stderr, "\rheddle: %.24s is at cycle %" PRIu64 ", after %" PRIu64 " s\033[K",
            hd_kernel_name(run->launch), cycles, total / 1000);
    meter->is_shown = true;
    meter->next_ms = now + UPDATE_MS;
}

void hd_hide_meter(struct hd_run *run) {
    if (run->meter.is_shown)
        fputs("\r\033[K", stderr);
    run->meter.is_shown = false;
}
