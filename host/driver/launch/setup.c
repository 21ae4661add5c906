/* Writes a placed launch into the core's registers, and starts it. */
#include "host/base/numbers.h"
#include "host/base/settings.h"
#include "host/driver/check/check.h"
#include "host/driver/launch/run.h"
#include "host/driver/report/inspection.h"
#include "host/driver/shape/loop.h"
#include "host/driver/shape/shape.h"

#include <string.h>

static bool write_stacks(struct hd_run *run) {
    struct hd_device *device = run->device;
    struct hd_words stacks = {0};
    for (uint32_t warp = 0; warp < run->warps && run->launch->kernel->private_bytes; warp++)
        hd_set_word(&stacks, warp,
                    hd_private_address(&device->config, run->launch, &run->placement,
                                       warp * device->config.lanes, 0));
    return hd_device_update(device, HD_CONTROL_STACKS, &device->stacks, &stacks, run->error);
}

/* The word of an argument that is not a value. An image also takes the next descriptor. */
static uint32_t argument_word(struct hd_run *run, size_t index, size_t *descriptor_offset) {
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

static void pass_arguments(struct hd_run *run) {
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
    if (run->footprint.block)
        hd_set_word(&run->constant_bank, HD_BANK_ARGUMENT_BLOCK, run->placement.block);
}

void hd_lay_out_arguments(struct hd_run *run) {
    const struct hd_launch *launch = run->launch;
    const struct hd_launch *whole = launch->whole ? launch->whole : launch;
    uint32_t work_dim = launch->dimensions;
    pass_arguments(run);
    for (size_t d = 0; d < 3; d++) {
        hd_set_word(&run->constant_bank, HD_BANK_LOCAL_SIZE + d, launch->local[d]);
        hd_set_word(&run->constant_bank, HD_BANK_GLOBAL_SIZE + d, whole->global[d]);
        hd_set_word(&run->constant_bank, HD_BANK_GROUP_COUNT + d,
                    hd_divide_up(whole->global[d], whole->local[d]));
        hd_set_word(&run->constant_bank, HD_BANK_GLOBAL_OFFSET + d, whole->offset[d]);
        work_dim |= (whole->local[d] - launch->local[d])
                    << (HD_SHORTFALL_SHIFT + HD_SHORTFALL_BITS * d);
    }
    hd_set_word(&run->constant_bank, HD_BANK_WORK_DIM, work_dim);
    for (size_t i = 0; i < launch->kernel->literals.count; i++) {
        const struct hd_binary_literal *literal =
            &launch->binary->literals[launch->kernel->literals.first + i];
        hd_set_word(&run->constant_bank, literal->word,
                    literal->value + (literal->is_address ? hd_data_address(run) : 0));
    }
    hd_set_uniforms(run);
}

static bool write_arguments(struct hd_run *run) {
    hd_lay_out_arguments(run);
    return (!run->footprint.block ||
            hd_link_store(run->device->link, run->claims[HD_CLAIM_BLOCK].address, run->block,
                          run->footprint.block, run->error)) &&
           hd_device_update(run->device, HD_CONTROL_BANK, &run->device->constant_bank,
                            &run->constant_bank, run->error);
}

static bool write_grid(struct hd_run *run) {
    const struct hd_launch *launch = run->launch;
    uint32_t grid[3][HD_GRID_WORDS] = {0};
    for (size_t d = 0; d < 3; d++) {
        uint32_t size = launch->shape.group[d];
        uint32_t last = d == 0 && launch->shape.loops ? 0 : (launch->global[d] - 1) / size;
        uint32_t first = launch->first_group[d];
        grid[d][HD_GRID_ID] = first;
        grid[d][HD_GRID_ID_LAST] = last;
        grid[d][HD_GRID_ID_STEP] = 1;
        grid[d][HD_GRID_ID_REWIND] = first - last;
        grid[d][HD_GRID_BASE] = launch->offset[d] + first * size;
        grid[d][HD_GRID_BASE_STEP] = size;
        grid[d][HD_GRID_BASE_REWIND] = (first - last) * size;
    }
    return hd_link_write(run->device->link, HD_CONTROL_GRID, grid, sizeof grid / 4, run->error);
}

bool hd_set_up_launch(struct hd_run *run) {
    return write_stacks(run) && write_arguments(run) && write_grid(run) &&
           (!run->launch->shape.loops ||
            hd_write_loop_bounds(run->device, run->launch, run->error));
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

bool hd_start_launch(struct hd_run *run) {
    const struct hd_launch *launch = run->launch;
    struct hd_device *device = run->device;
    uint32_t watchdog;
    if (!read_watchdog(&device->config, &watchdog, run->error) ||
        !hd_prepare_inspection(device, launch, &run->placement, run->error))
        return false;
    struct hd_words words = {0};
    hd_set_word(&words, HD_LAUNCH_CODE_BASE, run->claims[HD_CLAIM_CODE].address);
    hd_set_word(&words, HD_LAUNCH_ENTRY, hd_shape_entry(launch, &launch->shape));
    hd_set_word(&words, HD_LAUNCH_PRIVATE_BYTES, launch->kernel->private_bytes);
    hd_set_word(&words, HD_LAUNCH_LOCAL_SHIFT, hd_local_shift(&device->config, launch));
    uint32_t local_last = 0;
    for (int i = 0; i < 3; i++)
        local_last |= (launch->shape.group[launch->shape.order[i]] - 1) << HD_LIMIT_EXTENT_BITS * i;
    hd_set_word(&words, HD_LAUNCH_LOCAL_LAST, local_last);
    hd_set_word(&words, HD_LAUNCH_SLOTS, launch->shape.slots);
    hd_set_word(&words, HD_LAUNCH_WATCHDOG, watchdog);
    hd_set_word(&words, HD_LAUNCH_COMMAND, HD_COMMAND_START);
    device->launch_words.valid[HD_LAUNCH_COMMAND] = false;
    return hd_device_update(device, HD_CONTROL_LAUNCH, &device->launch_words, &words, run->error);
}
