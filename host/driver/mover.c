/* One small kernel does it all: to[i] = from[i & mask], by one group that strides over the range.
 * Its code lies below the first mapped address, where no buffer can be. On a small board that is
 * also local memory, so the code is sent each time. */
#include "host/driver/mover.h"

#include "host/base/numbers.h"
#include "host/driver/launch.h"

#include <string.h>

enum {
    PERIOD = 128, /* The largest pattern of a fill */
    CODE_ADDRESS = 0,
};

_Static_assert(HD_MIN_MOVE_BYTES >= 4 * HD_MAX_GROUP_SIZE, "every work-item has work");

#define OPCODE(NAME, mnemonic, format, group, mask, match) OP_##NAME = (int32_t)(match),
enum { HD_INSTRUCTIONS(OPCODE) };

enum { TO = HD_BANK_FIRST_FREE, FROM, SIZE, MASK, STRIDE }; /* Words of the bank */
enum { OFFSET, ADDRESS, VALUE };                            /* Registers */

static uint32_t instruction(int32_t opcode, uint32_t rd, uint32_t ra, uint32_t b) {
    return (uint32_t)opcode | HD_PLACE(rd, RD) | HD_PLACE(ra, RA) | HD_PLACE(b, B);
}

static uint32_t branch(int32_t opcode, uint32_t ra, uint32_t b, int distance) {
    uint32_t bits = (uint32_t)distance;
    return instruction(opcode, bits, ra, b) | HD_PLACE(bits >> HD_FIELD_RD_BITS, RC);
}

static bool load_code(struct hd_link *link, bool by_words, struct hd_error *error) {
    const uint32_t code[] = {
        instruction(OP_LID_X, OFFSET, 0, HD_OPERAND_IMMEDIATE),
        instruction(OP_SHL, OFFSET, OFFSET, HD_OPERAND_IMMEDIATE | (by_words ? 2 : 0)),
        instruction(OP_AND, ADDRESS, OFFSET,
                    HD_OPERAND_CONSTANT | MASK), /* The loop starts here. */
        instruction(OP_ADD, ADDRESS, ADDRESS, HD_OPERAND_CONSTANT | FROM),
        instruction(by_words ? OP_LDW : OP_LDBU, VALUE, ADDRESS, 0),
        instruction(OP_ADD, ADDRESS, OFFSET, HD_OPERAND_CONSTANT | TO),
        instruction(by_words ? OP_STW : OP_STB, VALUE, ADDRESS, 0),
        instruction(OP_ADD, OFFSET, OFFSET, HD_OPERAND_CONSTANT | STRIDE),
        branch(OP_BLTU, OFFSET, HD_OPERAND_CONSTANT | SIZE, -6),
        instruction(OP_EXIT, 0, 0, 0),
    };
    return hd_link_write(link, CODE_ADDRESS, code, HD_COUNT(code), error);
}

static bool start_one_group(struct hd_device *device, struct hd_error *error) {
    static const uint32_t grid[3][HD_GRID_WORDS];
    struct hd_words words = {0};
    for (size_t i = 0; i < HD_LAUNCH_COMMAND; i++)
        hd_set_word(&words, i, 0);
    hd_set_word(&words, HD_LAUNCH_CODE_BASE, CODE_ADDRESS);
    hd_set_word(&words, HD_LAUNCH_LOCAL_SHIFT, __builtin_ctz(4 * device->config.lanes));
    hd_set_word(&words, HD_LAUNCH_LOCAL_LAST, device->config.max_group_size - 1);
    hd_set_word(&words, HD_LAUNCH_SLOTS, 1);
    hd_set_word(&words, HD_LAUNCH_COMMAND, HD_COMMAND_START);
    device->launch_words.known[HD_LAUNCH_COMMAND] = false;
    return hd_link_write(device->link, HD_CONTROL_GRID, grid, sizeof grid / 4, error) &&
           hd_device_update(device, HD_CONTROL_LAUNCH, &device->launch_words, &words, error);
}

static bool move(struct hd_device *device, uint32_t to, uint32_t from, uint32_t size, uint32_t mask,
                 struct hd_error *error) {
    bool by_words = (to | from | size) % 4 == 0;
    struct hd_words bank = {0};
    hd_set_word(&bank, TO, to);
    hd_set_word(&bank, FROM, from);
    hd_set_word(&bank, SIZE, size);
    hd_set_word(&bank, MASK, mask);
    hd_set_word(&bank, STRIDE, device->config.max_group_size * (by_words ? 4 : 1));
    uint32_t status[HD_STATUS_WORDS];
    if (!load_code(device->link, by_words, error) ||
        !hd_device_update(device, HD_CONTROL_BANK, &device->bank, &bank, error) ||
        !start_one_group(device, error) || !hd_await_idle(device->link, status, error))
        return false;
    if (hd_status_fault(status) != HD_FAULT_NONE)
        return HD_ERROR(error, "a copy on the device ended in fault %u; run `heddle selftest`",
                        hd_status_fault(status));
    return true;
}

bool hd_device_copy(struct hd_device *device, uint32_t to, uint32_t from, uint32_t size,
                    struct hd_error *error) {
    uint8_t *memory = hd_link_memory(device->link);
    if (!memory)
        return move(device, to, from, size, UINT32_MAX, error);
    memcpy(memory + to, memory + from, size);
    return true;
}

/* The bytes from `start` on, in whole periods, that repeat the period before it. */
static size_t repeated_bytes(const uint8_t *bytes, size_t start, size_t size) {
    size_t end = start;
    while (end + PERIOD <= size && memcmp(bytes + end, bytes + start - PERIOD, PERIOD) == 0)
        end += PERIOD;
    return end - start;
}

bool hd_device_store(struct hd_device *device, uint32_t address, const uint8_t *bytes, size_t size,
                     struct hd_error *error) {
    size_t sent = 0;
    for (size_t at = PERIOD + -address % 4; at < size && !hd_link_memory(device->link);) {
        size_t repeated = repeated_bytes(bytes, at, size);
        if (repeated >= HD_MIN_MOVE_BYTES) {
            if (!hd_link_store(device->link, address + sent, bytes + sent, at - sent, error) ||
                !move(device, address + at, address + at - PERIOD, repeated, PERIOD - 1, error))
                return false;
            sent = at + repeated;
        }
        at += repeated + PERIOD;
    }
    return hd_link_store(device->link, address + sent, bytes + sent, size - sent, error);
}
