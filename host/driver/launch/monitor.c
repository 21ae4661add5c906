/* Follows a running launch to its end, and says how it went. */
#include "host/base/journal.h"
#include "host/base/numbers.h"
#include "host/base/text.h"
#include "host/driver/check/check.h"
#include "host/driver/launch/run.h"
#include "host/driver/printf/printf.h"
#include "host/driver/report/inspection.h"

#include <inttypes.h>
#include <stdlib.h>

/* Hands the ring's entries from `*tail` up to `head` to the printer. */
static bool drain_printf(struct hd_run *run, struct hd_printer *printer, uint32_t *tail,
                         uint32_t head) {
    enum { BATCH = 256 };
    uint32_t ring = run->device->config.printf_entries;
    for (uint32_t left; (left = (head - *tail) % (2 * ring));) {
        uint32_t entries[BATCH][2];
        uint32_t first = *tail % ring, count = hd_min(hd_min(left, ring - first), BATCH);
        if (!hd_link_read(run->device->link, HD_CONTROL_PRINTF + first * sizeof entries[0], entries,
                          2 * (size_t)count, run->error))
            return false;
        for (uint32_t i = 0; i < count; i++)
            if (!hd_printer_take(printer, entries[i][0], entries[i][1], run->error))
                return false;
        *tail = (*tail + count) % (2 * ring);
    }
    return true;
}

bool hd_await_end(struct hd_run *run, uint32_t status[HD_STATUS_WORDS]) {
    struct hd_link *link = run->device->link;
    struct hd_printer printer = {.binary = run->launch->binary,
                                 .kernel = run->launch->kernel,
                                 .data_address = hd_data_address(run)};
    uint32_t tail = 0;
    bool fine = true, running = true;
    hd_start_meter(run);
    while (fine && running) {
        uint32_t old_tail = tail;
        fine = hd_await_status(run->device, &run->progress, status, run->error) &&
               drain_printf(run, &printer, &tail, status[HD_STATUS_PRINTF_HEAD]);
        running = hd_status_running(status);
        if (fine)
            hd_update_meter(run, hd_status_cycles(status));
        if (tail != old_tail)
            hd_hide_meter(run);
        if (fine && tail != old_tail)
            fine = hd_printer_flush(run->error);
        if (fine && running && tail != old_tail)
            fine = hd_write_launch_word(link, HD_LAUNCH_PRINTF_TAIL, tail, run->error);
        if (fine && running && !run->timed_out && (run->timed_out = hd_past_deadline()))
            fine = hd_write_launch_word(link, HD_LAUNCH_COMMAND, HD_COMMAND_ABORT, run->error);
    }
    hd_hide_meter(run);
    hd_printer_close(&printer);
    return fine;
}

/* `heddle run` prints this, since it is about to end the process. */
static void report_timeout(struct hd_run *run, const uint32_t status[HD_STATUS_WORDS]) {
    hd_error_format(run->error, "timeout: kernel %s was still running",
                    hd_kernel_name(run->launch));
    char *warps = hd_describe_warps(run->device, run->launch, status);
    char *text = hd_format("%s%s", run->error->text, warps ? warps : "");
    hd_journal_add(HD_ENTRY_TIMEOUT, hd_kernel_name(run->launch), text ? text : run->error->text);
    run->error->quiet = true;
    free(text);
    free(warps);
}

static void report_stuck_core(struct hd_run *run, const uint32_t status[HD_STATUS_WORDS]) {
    char *warps = hd_describe_warps(run->device, run->launch, NULL);
    hd_error_format(run->error,
                    "watchdog: the core stopped completing instructions, and was halted after "
                    "%" PRIu64 " cycles of kernel %.100s\n  No kernel can cause this. Look at the "
                    "last change to the RTL, or on a board run `heddle selftest`.%s",
                    hd_status_cycles(status), hd_kernel_name(run->launch), warps ? warps : "");
    free(warps);
}

bool hd_report_outcome(struct hd_run *run, const uint32_t status[HD_STATUS_WORDS]) {
    if (hd_status_fault(status) == HD_FAULT_NONE)
        return hd_check_global_races(run->device, run->launch, &run->placement, run->error);
    if (run->progress.stuck && !run->timed_out)
        report_stuck_core(run, status);
    else if (run->timed_out && hd_status_fault(status) == HD_FAULT_ABORT)
        report_timeout(run, status);
    else if (!hd_describe_failed_check(run->device, run->launch, &run->placement, status,
                                       run->error))
        hd_describe_fault(run->device, run->launch, &run->placement, status, run->error);
    return false;
}
