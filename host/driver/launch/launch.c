/* The steps of "A launch" in docs/reference/link.md. */
#include "host/driver/launch/launch.h"

#include "host/base/journal.h"
#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/base/text.h"
#include "host/driver/check/check.h"
#include "host/driver/check/marks.h"
#include "host/driver/memory/segments.h"
#include "host/driver/memory/wipe.h"
#include "host/driver/printf/printf.h"
#include "host/driver/report/inspection.h"
#include "host/tools/profiler/watch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The claims of a launch. One for each argument follows. */
enum { CLAIM_CODE, CLAIM_BLOCK, CLAIM_STACKS, CLAIM_SHADOW, CLAIM_ARGUMENTS };

struct run {
    struct hd_device *device;
    const struct hd_launch *launch;
    struct hd_footprint footprint;
    uint32_t slots, warps;
    struct hd_claim *claims;
    struct hd_region *regions; /* One for each claim */
    struct hd_placement placement;
    struct hd_progress progress;
    bool timed_out;
    uint8_t *block;
    struct hd_words constant_bank;
    struct hd_error *error;
};

static uint32_t data_address(const struct run *run) {
    uint32_t first = run->claims[CLAIM_CODE].address + (uint32_t)run->footprint.data_offset;
    const struct hd_launch *launch = run->launch;
    return launch->kernel->data.count ? hd_round_up(first, launch->binary->data_alignment) : first;
}

/* C lets a kernel cast const away, and programs write buffers that they call read-only, so only
 * both promises together are believed. */
static bool is_only_read(const struct hd_launch *launch, size_t index) {
    const struct hd_binary_argument *declared = hd_declared_argument(launch, index);
    return launch->arguments[index].read_only &&
           (declared->kind == HD_ARGUMENT_CONSTANT || declared->qualifiers & HD_QUALIFIER_CONST ||
            declared->access == HD_ACCESS_READ_ONLY);
}

static uint32_t marks_address(const struct run *run) {
    return run->claims[CLAIM_SHADOW].address + (uint32_t)run->footprint.shadow;
}

static bool claim_memory(struct run *run) {
    const struct hd_launch *launch = run->launch;
    uint64_t key = (launch->binary->hash + 2 * (launch->kernel - launch->binary->kernels)) | 1;
    run->claims[CLAIM_CODE] = (struct hd_claim){.code_key = key, .size = run->footprint.code};
    run->claims[CLAIM_BLOCK].size = run->footprint.block;
    run->claims[CLAIM_STACKS].size = run->warps * hd_warp_stack_bytes(&run->device->config, launch);
    run->claims[CLAIM_SHADOW].size = run->footprint.shadow;
    for (size_t i = 0; i < launch->kernel->arguments.count; i++) {
        struct hd_buffer_object *bo = launch->arguments[i].bo;
        if (bo)
            run->claims[CLAIM_ARGUMENTS + i] = (struct hd_claim){
                .bo = bo, .size = hd_bo_size(bo), .only_read = is_only_read(launch, i)};
    }
    uint64_t spare = hd_spare_bytes(&run->device->config, launch) -
                     hd_claimed_bytes(run->claims[CLAIM_STACKS].size);
    run->claims[CLAIM_SHADOW].size += hd_choose_marks(launch, spare);
    return hd_claim_memory(run->device, run->claims,
                           CLAIM_ARGUMENTS + launch->kernel->arguments.count, run->error);
}

static bool load_code(struct run *run) {
    const struct hd_binary *binary = run->launch->binary;
    const struct hd_binary_kernel *kernel = run->launch->kernel;
    if (run->claims[CLAIM_CODE].was_resident)
        return true;
    size_t size = hd_round_up(run->footprint.code, 4);
    uint8_t *image = calloc(size, 1);
    if (!image)
        return HD_NO_MEMORY(run->error);
    uint8_t *data = image + (data_address(run) - run->claims[CLAIM_CODE].address);
    memcpy(image, binary->code + kernel->code.first, kernel->code.count);
    memcpy(data, binary->data + kernel->data.first, kernel->data.count);
    for (size_t i = 0; i < kernel->relocations.count; i++) {
        uint8_t *place = data + binary->relocations[kernel->relocations.first + i];
        uint32_t word;
        memcpy(&word, place, sizeof word);
        word += data_address(run);
        memcpy(place, &word, sizeof word);
    }
    bool stored =
        hd_link_store(run->device->link, run->claims[CLAIM_CODE].address, image, size, run->error);
    free(image);
    return stored;
}

/* A sub-buffer has only its own part of the buffer object, and the padding if it reaches the end.
 */
static void narrow_to_argument(struct hd_region *region,
                               const struct hd_launch_argument *argument) {
    if (!argument->bo || argument->image)
        return;
    bool is_last = argument->number + argument->size == hd_bo_size(argument->bo);
    region->address += argument->number;
    region->size = is_last ? region->size - argument->number : hd_claimed_bytes(argument->size);
}

static bool map_memory(struct run *run) {
    const struct hd_launch *launch = run->launch;
    size_t count = CLAIM_ARGUMENTS + launch->kernel->arguments.count;
    struct hd_region *regions = run->regions;
    for (size_t i = 0; i < count; i++) {
        const struct hd_claim *claim = &run->claims[i];
        regions[i] = (struct hd_region){.address = claim->address,
                                        .size = claim->room,
                                        .writable = !claim->only_read,
                                        .serial = claim->serial};
        if (i >= CLAIM_ARGUMENTS)
            narrow_to_argument(&regions[i], &launch->arguments[i - CLAIM_ARGUMENTS]);
    }
    /* The loaded code holds pointers to its data, and stacks have a window of their own. */
    regions[CLAIM_CODE].pinned = true;
    regions[CLAIM_CODE].writable = false;
    regions[CLAIM_STACKS].size = 0;
    if (!hd_map_regions(run->device, regions, count, run->error))
        return false;

    run->placement.block = regions[CLAIM_BLOCK].pointer;
    run->placement.shadow = regions[CLAIM_SHADOW].pointer;
    run->placement.stacks = run->claims[CLAIM_STACKS].address;
    for (size_t i = 0; i < launch->kernel->arguments.count; i++) {
        const struct hd_launch_argument *argument = &launch->arguments[i];
        uint32_t *word = &run->placement.arguments[i];
        if (hd_declared_argument(launch, i)->kind == HD_ARGUMENT_LOCAL)
            *word = HD_WINDOW_LOCAL + hd_local_bytes(launch, i + 1) - argument->number;
        else if (argument->bo && !argument->image)
            *word = regions[CLAIM_ARGUMENTS + i].pointer;
        else
            *word = regions[CLAIM_ARGUMENTS + i].pointer + argument->number;
    }
    return true;
}

static bool write_stacks(struct run *run) {
    struct hd_device *device = run->device;
    struct hd_words stacks = {0};
    for (uint32_t warp = 0; warp < run->warps && run->launch->kernel->private_bytes; warp++)
        hd_set_word(&stacks, warp,
                    hd_private_address(&device->config, run->launch, &run->placement,
                                       warp * device->config.lanes, 0));
    return hd_device_update(device, HD_CONTROL_STACKS, &device->stacks, &stacks, run->error);
}

/* The word of an argument that is not a value. An image also takes the next descriptor. */
static uint32_t argument_word(struct run *run, size_t index, size_t *descriptor_offset) {
    const struct hd_launch_argument *argument = &run->launch->arguments[index];
    uint32_t word = run->placement.arguments[index];
    if (!argument->image)
        return word;
    struct hd_image_descriptor descriptor = *argument->image;
    descriptor.data = word;
    memcpy(run->block + *descriptor_offset, &descriptor, sizeof descriptor);
    word = run->placement.block + (uint32_t)*descriptor_offset;
    *descriptor_offset += sizeof descriptor;
    return word;
}

static bool pass_arguments(struct run *run) {
    const struct hd_launch *launch = run->launch;
    size_t descriptor_offset = run->footprint.descriptors_offset;
    if (hd_kernel_checks(launch))
        hd_write_check_header(run->block, launch, &run->placement);
    for (size_t i = 0; i < launch->kernel->arguments.count; i++) {
        const struct hd_binary_argument *declared = hd_declared_argument(launch, i);
        const void *bytes = launch->arguments[i].bytes;
        uint32_t word;
        if (declared->kind != HD_ARGUMENT_VALUE) {
            word = argument_word(run, i, &descriptor_offset);
            bytes = &word;
        }
        bool in_bank = declared->place == HD_PLACE_BANK;
        memcpy((in_bank ? (uint8_t *)run->constant_bank.values : run->block) + declared->offset,
               bytes, declared->size);
        if (in_bank)
            memset(run->constant_bank.valid + declared->offset / 4, true,
                   hd_divide_up(declared->size, 4));
    }
    if (!run->footprint.block)
        return true;
    hd_set_word(&run->constant_bank, HD_BANK_ARGUMENT_BLOCK, run->placement.block);
    return hd_link_store(run->device->link, run->claims[CLAIM_BLOCK].address, run->block,
                         run->footprint.block, run->error);
}

static bool write_constant_bank(struct run *run) {
    const struct hd_launch *launch = run->launch;
    for (size_t d = 0; d < 3; d++) {
        hd_set_word(&run->constant_bank, HD_BANK_LOCAL_SIZE + d, launch->local[d]);
        hd_set_word(&run->constant_bank, HD_BANK_GLOBAL_SIZE + d, launch->global[d]);
        hd_set_word(&run->constant_bank, HD_BANK_GROUP_COUNT + d,
                    launch->global[d] / launch->local[d]);
        hd_set_word(&run->constant_bank, HD_BANK_GLOBAL_OFFSET + d, launch->offset[d]);
    }
    hd_set_word(&run->constant_bank, HD_BANK_WORK_DIM, launch->dimensions);
    for (size_t i = 0; i < launch->kernel->literals.count; i++) {
        const struct hd_binary_literal *literal =
            &launch->binary->literals[launch->kernel->literals.first + i];
        hd_set_word(&run->constant_bank, literal->word,
                    literal->value + (literal->is_address ? data_address(run) : 0));
    }
    return hd_device_update(run->device, HD_CONTROL_BANK, &run->device->constant_bank,
                            &run->constant_bank, run->error);
}

static bool write_grid(struct run *run) {
    const struct hd_launch *launch = run->launch;
    uint32_t grid[3][HD_GRID_WORDS] = {0};
    for (size_t d = 0; d < 3; d++) {
        uint32_t last = launch->global[d] / launch->local[d] - 1;
        grid[d][HD_GRID_ID_LAST] = last;
        grid[d][HD_GRID_ID_STEP] = 1;
        grid[d][HD_GRID_ID_REWIND] = -last;
        grid[d][HD_GRID_BASE] = launch->offset[d];
        grid[d][HD_GRID_BASE_STEP] = launch->local[d];
        grid[d][HD_GRID_BASE_REWIND] = -last * launch->local[d];
    }
    return hd_link_write(run->device->link, HD_CONTROL_GRID, grid, sizeof grid / 4, run->error);
}

static bool read_watchdog(const struct hd_config *config, uint32_t *units, struct hd_error *error) {
    enum { MAX_UNITS = (1 << 24) - 1 };
    double ms = hd_setting_number(HD_SETTING_WATCHDOG_MS);
    double units_per_ms = config->clock_mhz * 1000.0 / (1 << HD_LIMIT_WATCHDOG_SHIFT);
    if (ms * units_per_ms > MAX_UNITS)
        return HD_ERROR(error, "HEDDLE_WATCHDOG_MS is too large; this device counts up to %u ms",
                        (unsigned)(MAX_UNITS / units_per_ms));
    *units = (uint32_t)(ms * units_per_ms);
    *units += *units < ms * units_per_ms;
    return true;
}

static bool start(struct run *run) {
    const struct hd_launch *launch = run->launch;
    struct hd_device *device = run->device;
    uint32_t watchdog;
    if (!read_watchdog(&device->config, &watchdog, run->error) ||
        !hd_prepare_inspection(device, launch, &run->placement, run->error))
        return false;
    struct hd_words words = {0};
    hd_set_word(&words, HD_LAUNCH_CODE_BASE, run->claims[CLAIM_CODE].address);
    hd_set_word(&words, HD_LAUNCH_ENTRY, launch->kernel->entry);
    hd_set_word(&words, HD_LAUNCH_PRIVATE_BYTES, launch->kernel->private_bytes);
    hd_set_word(&words, HD_LAUNCH_LOCAL_SHIFT, hd_local_shift(&device->config, launch));
    hd_set_word(&words, HD_LAUNCH_LOCAL_LAST,
                (launch->local[0] - 1) | (launch->local[1] - 1) << 8 |
                    (launch->local[2] - 1) << 16);
    hd_set_word(&words, HD_LAUNCH_SLOTS, run->slots);
    hd_set_word(&words, HD_LAUNCH_WATCHDOG, watchdog);
    hd_set_word(&words, HD_LAUNCH_COMMAND, HD_COMMAND_START);
    device->launch_words.valid[HD_LAUNCH_COMMAND] = false;
    return hd_device_update(device, HD_CONTROL_LAUNCH, &device->launch_words, &words, run->error);
}

/* Hands the ring's entries from `*tail` up to `head` to the printer. */
static bool drain_printf(struct run *run, struct hd_printer *printer, uint32_t *tail,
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

static bool await_end(struct run *run, uint32_t status[HD_STATUS_WORDS]) {
    struct hd_link *link = run->device->link;
    struct hd_printer printer = {.binary = run->launch->binary,
                                 .kernel = run->launch->kernel,
                                 .data_address = data_address(run)};
    uint32_t tail = 0;
    bool fine = true, running = true;
    while (fine && running) {
        uint32_t old_tail = tail;
        fine = hd_await_status(run->device, &run->progress, status, run->error) &&
               drain_printf(run, &printer, &tail, status[HD_STATUS_PRINTF_HEAD]);
        running = hd_status_running(status);
        if (fine && tail != old_tail)
            fine = hd_printer_flush(run->error);
        if (fine && running && tail != old_tail)
            fine = hd_write_launch_word(link, HD_LAUNCH_PRINTF_TAIL, tail, run->error);
        if (fine && running && !run->timed_out && (run->timed_out = hd_past_deadline()))
            fine = hd_write_launch_word(link, HD_LAUNCH_COMMAND, HD_COMMAND_ABORT, run->error);
    }
    hd_printer_close(&printer);
    return fine;
}

/* `heddle run` prints this, since it is about to end the process. */
static void report_timeout(struct run *run, const uint32_t status[HD_STATUS_WORDS]) {
    hd_error_format(run->error, "timeout: kernel %s was still running",
                    hd_kernel_name(run->launch));
    char *warps = hd_describe_warps(run->device, run->launch, status);
    char *text = hd_format("%s%s", run->error->text, warps ? warps : "");
    hd_journal_add(HD_ENTRY_TIMEOUT, hd_kernel_name(run->launch), text ? text : run->error->text);
    run->error->quiet = true;
    free(text);
    free(warps);
}

static void report_stuck_core(struct run *run, const uint32_t status[HD_STATUS_WORDS]) {
    char *warps = hd_describe_warps(run->device, run->launch, NULL);
    hd_error_format(run->error,
                    "watchdog: the core stopped completing instructions, and was halted after "
                    "%" PRIu64 " cycles of kernel %.100s\n  No kernel can cause this. Look at the "
                    "last change to the RTL, or on a board run `heddle selftest`.%s",
                    hd_status_cycles(status), hd_kernel_name(run->launch), warps ? warps : "");
    free(warps);
}

static bool judge(struct run *run, const uint32_t status[HD_STATUS_WORDS]) {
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

static bool execute(struct run *run) {
    struct hd_device *device = run->device;
    uint32_t status[HD_STATUS_WORDS] = {0};
    struct hd_watch *watch;
    if (!hd_wipe_board(device, run->error) || !claim_memory(run) || !load_code(run) ||
        !map_memory(run) || !write_stacks(run) || !pass_arguments(run) ||
        !write_constant_bank(run) || !write_grid(run) ||
        !hd_lend_marks(device, run->launch, marks_address(run), run->error) ||
        !hd_watch_begin(&watch, device, run->launch, &run->placement, run->error))
        return false;
    bool started = start(run), ended = started && await_end(run, status);
    if (started && !ended)
        hd_stop_launch(device->link, &(struct hd_error){0});
    if (!hd_watch_end(watch, ended ? status : NULL, run->error) || !ended)
        return false;
    device->cycles += hd_status_cycles(status);
    uint32_t mhz = device->config.clock_mhz;
    device->time_ns += (hd_status_cycles(status) * 1000 + mhz / 2) / mhz;
    return judge(run, status);
}

static bool run_on_open_device(struct hd_device *device, const struct hd_launch *launch,
                               struct hd_error *error) {
    struct run run = {.device = device,
                      .launch = launch,
                      .footprint = hd_footprint(launch),
                      .slots = hd_group_slots(&device->config, launch),
                      .error = error};
    run.warps = run.slots * hd_group_warps(&device->config, hd_group_size(launch));
    run.claims = calloc(CLAIM_ARGUMENTS + launch->kernel->arguments.count, sizeof *run.claims);
    run.regions = calloc(CLAIM_ARGUMENTS + launch->kernel->arguments.count, sizeof *run.regions);
    run.block = calloc(run.footprint.block + 1, 1);
    run.placement.arguments = calloc(launch->kernel->arguments.count + 1, sizeof(uint32_t));
    bool succeeded = run.claims && run.regions && run.block && run.placement.arguments
                         ? execute(&run)
                         : HD_NO_MEMORY(error);
    succeeded =
        hd_collect_marks(device, launch, succeeded ? marks_address(&run) : 0, succeeded, error);
    /* Code may be half loaded, or a wild kernel may have written over it. */
    if (!succeeded)
        hd_forget_code(device);
    free(run.claims);
    free(run.regions);
    free(run.block);
    free(run.placement.arguments);
    return succeeded;
}

bool hd_run_launch(struct hd_device *device, const struct hd_launch *launch,
                   struct hd_error *error) {
    int lock = hd_journal_begin_launch(hd_kernel_name(launch));
    bool succeeded = hd_validate_settings(error) && hd_device_open(device, error) &&
                     run_on_open_device(device, launch, error);
    if (!succeeded && !error->quiet)
        hd_journal_add(HD_ENTRY_FAULT, hd_kernel_name(launch), error->text);
    hd_journal_end_launch(lock);
    return succeeded;
}
