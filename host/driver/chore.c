/* A chore's code lies below the first mapped address, where no buffer can be. On a small board that
 * is also local memory, so the code is sent each time. */
#include "host/driver/chore.h"

#include "host/base/numbers.h"

#include <string.h>

enum { CODE_ADDRESS = 0, SIZE = 3, STRIDE };

static bool load_code(struct hd_link *link, const struct hd_chore *chore, struct hd_error *error) {
    const uint32_t offset = HD_CHORE_OFFSET;
    uint32_t code[HD_MAX_CHORE_BODY + 5] = {
        hd_encode(HD_CHORE_LID_X, offset, 0, HD_OPERAND_IMMEDIATE),
        hd_encode(HD_CHORE_SHL, offset, offset, HD_OPERAND_IMMEDIATE | __builtin_ctz(chore->unit)),
    };
    size_t length = 2 + chore->length;
    memcpy(code + 2, chore->body, 4 * chore->length);
    code[length++] = hd_encode(HD_CHORE_ADD, offset, offset, HD_CHORE_CONSTANT(STRIDE));
    code[length++] =
        hd_encode_branch(HD_CHORE_BLTU, offset, HD_CHORE_CONSTANT(SIZE), -1 - (int)chore->length);
    code[length++] = hd_encode(HD_CHORE_EXIT, 0, 0, 0);
    return hd_link_write(link, CODE_ADDRESS, code, length, error);
}

static bool write_bank(struct hd_device *device, const struct hd_chore *chore,
                       struct hd_error *error) {
    _Static_assert(HD_COUNT(chore->constants) == SIZE, "the loop's constants follow the body's");
    struct hd_words bank = {0};
    for (size_t i = 0; i < SIZE; i++)
        hd_set_word(&bank, HD_BANK_FIRST_FREE + i, chore->constants[i]);
    hd_set_word(&bank, HD_BANK_FIRST_FREE + SIZE, chore->size);
    hd_set_word(&bank, HD_BANK_FIRST_FREE + STRIDE, device->config.max_group_size * chore->unit);
    return hd_device_update(device, HD_CONTROL_BANK, &device->bank, &bank, error);
}

static bool start_one_group(struct hd_device *device, const struct hd_chore *chore,
                            struct hd_error *error) {
    /* Faulty memory may turn the code into an endless loop. No sound core needs this long. */
    enum { MAX_CYCLES_PER_UNIT = 512 };
    static const uint32_t grid[3][HD_GRID_WORDS];
    uint64_t cycles = (uint64_t)chore->size / chore->unit * MAX_CYCLES_PER_UNIT;
    struct hd_words words = {0};
    for (size_t i = 0; i < HD_LAUNCH_COMMAND; i++)
        hd_set_word(&words, i, 0);
    hd_set_word(&words, HD_LAUNCH_CODE_BASE, CODE_ADDRESS);
    hd_set_word(&words, HD_LAUNCH_LOCAL_SHIFT, __builtin_ctz(4 * device->config.lanes));
    hd_set_word(&words, HD_LAUNCH_LOCAL_LAST, device->config.max_group_size - 1);
    hd_set_word(&words, HD_LAUNCH_SLOTS, 1);
    hd_set_word(&words, HD_LAUNCH_WATCHDOG, hd_min(cycles >> HD_LIMIT_WATCHDOG_SHIFT, 0xffffff));
    hd_set_word(&words, HD_LAUNCH_COMMAND, HD_COMMAND_START);
    device->launch_words.known[HD_LAUNCH_COMMAND] = false;
    return hd_link_write(device->link, HD_CONTROL_GRID, grid, sizeof grid / 4, error) &&
           hd_device_update(device, HD_CONTROL_LAUNCH, &device->launch_words, &words, error);
}

bool hd_run_chore(struct hd_device *device, const struct hd_chore *chore,
                  uint32_t status[HD_STATUS_WORDS], struct hd_error *error) {
    return load_code(device->link, chore, error) && write_bank(device, chore, error) &&
           start_one_group(device, chore, error) && hd_await_idle(device->link, status, error);
}
