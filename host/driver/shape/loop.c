/* The loop keeps the global ID in a register, and takes the place of the kernel's guard:
 *
 *   entry: lid.x r1, c3              top:  mov   r1, r5
 *          ...                             ...
 *          exit               ->           add   r5, r5, c6
 *   guard: ...                             bltu  r5, c7, top
 *                                          exit
 *                                    entry: lid.x r5, c3
 *                                          jmp   top
 */
#include "host/driver/shape/loop.h"

#include "host/base/numbers.h"
#include "host/driver/launch/internal_kernel.h"
#include "hw/decode.h"

#include <stdlib.h>

enum {
    ENTRY_IN_GUARD = 3, /* In words, after the three that close the loop */
    BRANCH_REACH = 1 << (HD_FIELD_RC_BITS + HD_FIELD_RD_BITS - 1),
    /* A row's last round may be partial. It must waste less than this share, or groups do better.
     */
    ITEMS_PER_IDLE_LANE = 32,
};

static bool reads_constant(const struct hd_instruction *instruction, uint32_t word) {
    return instruction->b_kind == HD_OPERAND_CONSTANT && instruction->b == (int32_t)word;
}

static bool reads_global_id(const struct hd_instruction *instruction) {
    return instruction->mnemonic == HD_LID_X && reads_constant(instruction, HD_BANK_GROUP_BASE);
}

/* Returns the register for the global ID, or -1 if the code cannot loop. The one that the first
 * instruction reads it into will do, if nothing else writes there. */
static int choose_register(const struct hd_config *config, const struct hd_binary_kernel *kernel,
                           const uint32_t *code) {
    struct hd_instruction first = hd_decode(config, code[kernel->entry / 4]);
    uint32_t writes = 0;
    for (uint32_t at = 0; at < kernel->guard / 4; at++) {
        struct hd_instruction instruction = hd_decode(config, code[at]);
        writes += instruction.writes_rd && instruction.rd == first.rd;
        if (!reads_global_id(&instruction) &&
            (instruction.mnemonic == HD_LID_X || reads_constant(&instruction, HD_BANK_GROUP_ID) ||
             reads_constant(&instruction, HD_BANK_GROUP_BASE) ||
             reads_constant(&instruction, HD_BANK_LOOP_STEP) ||
             reads_constant(&instruction, HD_BANK_LOOP_END)))
            return -1;
    }
    if (reads_global_id(&first) && writes == 1)
        return first.rd;
    return kernel->registers < HD_WARP_REGISTERS ? (int)kernel->registers : -1;
}

static uint32_t jump(uint32_t from, uint32_t to) {
    return HD_ENCODED_JMP | HD_PLACE(to - from, IMM20);
}

static void add_loop(const struct hd_config *config, const struct hd_binary_kernel *kernel,
                     uint32_t *code) {
    uint32_t guard = kernel->guard / 4, top = kernel->entry / 4, entry = guard + ENTRY_IN_GUARD;
    if (kernel->freedoms != HD_FREE_ALL || entry + 2 > hd_min(kernel->code.count / 4, BRANCH_REACH))
        return;
    int id = top < guard ? choose_register(config, kernel, code) : -1;
    if (id < 0)
        return;
    uint32_t latch = guard - (code[guard - 1] == HD_ENCODED_EXIT);
    for (uint32_t at = 0; at < latch; at++) {
        struct hd_instruction instruction = hd_decode(config, code[at]);
        if (reads_global_id(&instruction))
            code[at] = hd_encode(HD_ENCODED_MOV, instruction.rd, 0, id);
        else if (instruction.mnemonic == HD_EXIT)
            code[at] = jump(at, latch);
    }
    top += code[top] == hd_encode(HD_ENCODED_MOV, id, 0, id);
    code[latch] = hd_encode(HD_ENCODED_ADD, id, id, hd_bank_operand(HD_BANK_LOOP_STEP));
    code[latch + 1] = hd_encode_branch(HD_ENCODED_BLTU, id, hd_bank_operand(HD_BANK_LOOP_END),
                                       (int)(top - latch - 1));
    code[latch + 2] = HD_ENCODED_EXIT;
    code[entry] = hd_encode(HD_ENCODED_LID_X, id, 0, hd_bank_operand(HD_BANK_GROUP_BASE));
    code[entry + 1] = jump(entry + 1, top);
}

/* A whole binary, so that profiles and traces show the code that ran. NULL without the memory. */
static const struct hd_binary *with_loops(const struct hd_config *config,
                                          const struct hd_binary *binary) {
    struct hd_binary *looping = atomic_load(&binary->looping), *none = NULL;
    struct hd_bytes file;
    if (looping || !hd_copy_bytes(&file, binary->file.data, binary->file.size))
        return looping;
    for (size_t k = 0; k < binary->kernels_count; k++) {
        const struct hd_binary_kernel *kernel = &binary->kernels[k];
        uint32_t code[BRANCH_REACH];
        size_t bytes = hd_min(kernel->code.count, sizeof code);
        memcpy(code, binary->code + kernel->code.first, bytes);
        add_loop(config, kernel, code);
        memcpy(file.data + binary->code_offset + kernel->code.first, code, bytes);
    }
    looping = hd_binary_parse(file.data, file.size, &(struct hd_error){0});
    free(file.data);
    if (atomic_compare_exchange_strong(&((struct hd_binary *)binary)->looping, &none, looping))
        return looping;
    hd_binary_drop(looping);
    return none;
}

uint32_t hd_loop_entry(const struct hd_launch *launch) {
    return launch->kernel->guard + 4 * ENTRY_IN_GUARD;
}

static bool pays(const struct hd_launch *launch, uint32_t size) {
    uint32_t width = launch->global[0];
    bool has_one_row = launch->global[1] == 1 && launch->global[2] == 1;
    return width >= 2 * size && (uint64_t)launch->offset[0] + width + size <= UINT32_MAX &&
           (has_one_row || hd_round_up(width, size) - width <= width / ITEMS_PER_IDLE_LANE);
}

bool hd_try_looping(const struct hd_config *config, struct hd_launch *launch) {
    struct hd_shape shape = {.group = {hd_max_group_size(config, launch->kernel), 1, 1},
                             .order = {0, 1, 2},
                             .slots = 1,
                             .loops = true};
    /* With a cache, the order of the accesses matters more. */
    if (config->groups > 1 || config->cache_bytes || launch->kernel->freedoms != HD_FREE_ALL ||
        !pays(launch, shape.group[0]) || !hd_group_slots(config, launch, shape.group))
        return false;
    struct hd_launch looping = *launch;
    if (!(looping.binary = with_loops(config, launch->binary)))
        return false;
    looping.kernel = looping.binary->kernels + (launch->kernel - launch->binary->kernels);
    looping.shape = shape;
    uint32_t entry = hd_loop_entry(launch);
    if (hd_word_at(&looping, entry) == hd_word_at(launch, entry))
        return false;
    *launch = looping;
    return true;
}

static uint32_t group_word_address(uint32_t word) {
    return HD_CONTROL_BANK + 4 * (HD_BANK_WORDS + word);
}

bool hd_write_loop_bounds(struct hd_device *device, const struct hd_launch *launch,
                          struct hd_error *error) {
    _Static_assert(HD_BANK_LOOP_END == HD_BANK_LOOP_STEP + 1, "they are written together");
    uint32_t bounds[] = {launch->shape.group[0], launch->offset[0] + launch->global[0]};
    return hd_link_write(device->link, group_word_address(HD_BANK_LOOP_STEP), bounds, 2, error);
}

/* Registers outlast a launch, so another can hand one over as the value of a trap. That launch has
 * group IDs of its own, and the old ones are put back for the next report. */
bool hd_read_loop_position(struct hd_device *device, const struct hd_launch *launch, uint32_t lane,
                           uint32_t *position) {
    uint32_t id = HD_FIELD(hd_word_at(launch, hd_loop_entry(launch)), RD), spare = id ^ 1;
    const uint32_t code[] = {hd_encode(HD_ENCODED_LID_X, spare, 0, HD_OPERAND_IMMEDIATE),
                             hd_encode(HD_ENCODED_XORI, spare, spare, 0) | HD_PLACE(lane, IMM14),
                             hd_encode_branch(HD_ENCODED_BNE, spare, HD_OPERAND_IMMEDIATE, 2),
                             hd_encode(HD_ENCODED_TRAP, 0, id, HD_OPERAND_IMMEDIATE),
                             HD_ENCODED_EXIT};
    struct hd_bare_launch reader = {code, HD_COUNT(code), launch->shape.group[0], 1, 0};
    uint32_t ids[3], address = group_word_address(HD_BANK_GROUP_ID), status[HD_STATUS_WORDS];
    struct hd_error ignored;
    if (!hd_link_read(device->link, address, ids, HD_COUNT(ids), &ignored) ||
        !hd_run_bare(device, &reader, status, &ignored) ||
        !hd_link_write(device->link, address, ids, HD_COUNT(ids), &ignored))
        return false;
    *position = status[HD_STATUS_FAULT_VALUE] - launch->offset[0];
    return hd_status_fault(status) == HD_FAULT_TRAP;
}
