/* An internal kernel's code lies below the first mapped address, where no buffer can be. On a small
 * board that is also local memory, so the code is sent each time. */
#include "host/driver/launch/internal_kernel.h"

#include "host/base/numbers.h"
#include "host/driver/memory/segments.h"

#include <string.h>

enum { CODE_ADDRESS = 0, SIZE = 3, STRIDE };

/* Returns the length of the code. */
static size_t write_loop(uint32_t *code, const struct hd_internal_kernel *kernel) {
    const uint32_t offset = HD_INTERNAL_OFFSET;
    code[0] = hd_encode(HD_ENCODED_LID_X, offset, 0, HD_OPERAND_IMMEDIATE);
    code[1] = hd_encode(HD_ENCODED_SHL, offset, offset,
                        HD_OPERAND_IMMEDIATE | __builtin_ctz(kernel->unit));
    size_t length = 2 + kernel->length;
    memcpy(code + 2, kernel->body, 4 * kernel->length);
    code[length++] = hd_encode(HD_ENCODED_ADD, offset, offset, hd_free_constant(STRIDE));
    code[length++] =
        hd_encode_branch(HD_ENCODED_BLTU, offset, hd_free_constant(SIZE), -1 - (int)kernel->length);
    code[length++] = hd_encode(HD_ENCODED_EXIT, 0, 0, 0);
    return length;
}

static uint32_t group_size(const struct hd_device *device) {
    return hd_min(device->config.max_group_size, HD_MAX_CHOSEN_GROUP);
}

static bool write_constant_bank(struct hd_device *device, const struct hd_internal_kernel *kernel,
                                struct hd_error *error) {
    _Static_assert(HD_COUNT(kernel->constants) == SIZE, "the loop's constants follow the body's");
    struct hd_words bank = {0};
    for (size_t i = 0; i < SIZE; i++)
        hd_set_word(&bank, HD_BANK_FIRST_FREE + i, kernel->constants[i]);
    hd_set_word(&bank, HD_BANK_FIRST_FREE + SIZE, kernel->size);
    hd_set_word(&bank, HD_BANK_FIRST_FREE + STRIDE, group_size(device) * kernel->unit);
    return hd_device_update(device, HD_CONTROL_BANK, &device->constant_bank, &bank, error);
}

static bool start(struct hd_device *device, const struct hd_bare_launch *launch,
                  struct hd_error *error) {
    enum { SPARE_UNITS = 16, MAX_UNITS = 0xffffff };
    const struct hd_config *config = &device->config;
    const uint32_t grid[3][HD_GRID_WORDS] = {
        {[HD_GRID_ID_LAST] = launch->groups - 1, [HD_GRID_ID_STEP] = 1}};
    struct hd_region all = {.size = config->memory_bytes, .writable = true, .pinned = true};
    struct hd_words words = {0};
    for (size_t i = 0; i < HD_LAUNCH_COMMAND; i++)
        hd_set_word(&words, i, 0);
    hd_set_word(&words, HD_LAUNCH_CODE_BASE, CODE_ADDRESS);
    hd_set_word(&words, HD_LAUNCH_LOCAL_SHIFT, __builtin_ctz(config->local_bytes / launch->groups));
    hd_set_word(&words, HD_LAUNCH_LOCAL_LAST, launch->group_size - 1);
    hd_set_word(&words, HD_LAUNCH_SLOTS, launch->groups);
    hd_set_word(&words, HD_LAUNCH_WATCHDOG,
                hd_min((launch->max_cycles >> HD_LIMIT_WATCHDOG_SHIFT) + SPARE_UNITS, MAX_UNITS));
    hd_set_word(&words, HD_LAUNCH_COMMAND, HD_COMMAND_START);
    device->launch_words.valid[HD_LAUNCH_COMMAND] = false;
    return hd_link_write(device->link, CODE_ADDRESS, launch->code, launch->length, error) &&
           hd_map_regions(device, &all, 1, error) &&
           hd_link_write(device->link, HD_CONTROL_GRID, grid, sizeof grid / 4, error) &&
           hd_device_update(device, HD_CONTROL_LAUNCH, &device->launch_words, &words, error);
}

bool hd_run_bare(struct hd_device *device, const struct hd_bare_launch *launch,
                 uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    struct hd_progress progress = {0};
    bool fine = start(device, launch, error);
    while (fine && (fine = hd_await_status(device, &progress, status, error)) &&
           hd_status_running(status))
        fine = hd_write_launch_word(device->link, HD_LAUNCH_PRINTF_TAIL,
                                    status[HD_STATUS_PRINTF_HEAD], error);
    return fine;
}

bool hd_run_internal_kernel(struct hd_device *device, const struct hd_internal_kernel *kernel,
                            uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    /* Faulty memory may turn the code into an endless loop. No sound core needs this long. */
    enum { MAX_CYCLES_PER_UNIT = 512 };
    uint32_t code[HD_MAX_INTERNAL_BYTES / 4];
    struct hd_bare_launch launch = {code, write_loop(code, kernel), group_size(device), 1,
                                    (uint64_t)kernel->size / kernel->unit * MAX_CYCLES_PER_UNIT};
    return write_constant_bank(device, kernel, error) &&
           hd_run_bare(device, &launch, status, error);
}

bool hd_ended_well(const uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    return hd_status_fault(status) == HD_FAULT_NONE ||
           HD_ERROR(error, "a kernel of the driver's own ended in fault %u; run `heddle selftest`",
                    hd_status_fault(status));
}

bool hd_complete_internal_kernel(struct hd_device *device, const struct hd_internal_kernel *kernel,
                                 struct hd_error *error) {
    uint32_t status[HD_STATUS_WORDS];
    return hd_run_internal_kernel(device, kernel, status, error) && hd_ended_well(status, error);
}
