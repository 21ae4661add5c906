#include "sim/harness/board.h"
#include "sim/harness/lockstep.h"
#include "sim/model/core.h"

/* Long enough for one warp to get dozens of instructions ahead of another. */
enum { MAX_HELD_CYCLES = 1024 };

bool hd_board_prepare(struct hd_board *board, const struct hd_inspection *inspection) {
    board->inspection.next_seed = inspection->shuffle_seed;
    return !board->lockstep || hd_core_prepare(hd_lockstep_core(board->lockstep), inspection);
}

bool hd_board_race(const struct hd_board *board, struct hd_race *race) {
    return board->lockstep && hd_races_first(hd_lockstep_core(board->lockstep)->races, race);
}

size_t hd_board_places(const struct hd_board *board, struct hd_warp_place *places) {
    const struct hd_board_inspection *seen = &board->inspection;
    size_t count = 0;
    for (unsigned warp = 0; warp < board->config.warps; warp++) {
        uint32_t moving = seen->live[warp] & seen->last[warp];
        if (!seen->live[warp])
            continue;
        unsigned lane = __builtin_ctz(moving ? moving : seen->live[warp]);
        places[count++] =
            (struct hd_warp_place){warp * board->config.lanes + lane, seen->pc[warp][lane]};
    }
    return count;
}

bool hd_board_view(const struct hd_board *board, unsigned warp, struct hd_warp_view *view) {
    if (board->lockstep)
        hd_core_view(hd_lockstep_core(board->lockstep), warp, view);
    return board->lockstep;
}

bool hd_board_peek(const struct hd_board *board, uint32_t item, uint32_t address, uint8_t *byte) {
    return board->lockstep && hd_core_peek(hd_lockstep_core(board->lockstep), item, address, byte);
}

void hd_board_last_addresses(const struct hd_board *board, uint32_t addresses[HD_MAX_LANES]) {
    if (board->lockstep)
        memcpy(addresses, hd_lockstep_core(board->lockstep)->accesses.address,
               HD_MAX_LANES * sizeof *addresses);
}

void hd_board_start_inspecting(struct hd_board *board) {
    struct hd_board_inspection *inspection = &board->inspection;
    inspection->shuffle = hd_shuffle_start(inspection->next_seed);
    inspection->next_seed = inspection->held_cycles = 0;
    memset(inspection->live, 0, sizeof inspection->live);
}

void hd_board_follow_group(struct hd_board *board, unsigned slot) {
    struct hd_board_inspection *seen = &board->inspection;
    unsigned lanes = board->config.lanes, items = hd_launch_group_size(board->launch);
    unsigned warps = (items + lanes - 1) / lanes;
    for (unsigned item = 0; item < items; item++) {
        unsigned warp = (slot * warps + item / lanes) % HD_MAX_WARPS;
        seen->live[warp] |= 1U << item % lanes;
        seen->pc[warp][item % lanes] = board->launch[HD_LAUNCH_ENTRY];
    }
}

void hd_board_follow(struct hd_board *board, unsigned warp, uint32_t pc, uint32_t lanes) {
    struct hd_board_inspection *seen = &board->inspection;
    if (HD_FIELD(hd_load_word(board->memory + hd_board_code_address(board, pc)), OPCODE) ==
        HD_OP_EXIT)
        seen->live[warp] &= ~lanes;
    seen->last[warp] = lanes;
    HD_EACH_LANE (lane, lanes)
        seen->pc[warp][lane] = pc;
}

uint32_t hd_board_held_warps(struct hd_board *board) {
    struct hd_board_inspection *inspection = &board->inspection;
    if (!inspection->held_cycles--) {
        inspection->held_warps = hd_shuffle_next(&inspection->shuffle);
        inspection->held_cycles = (hd_shuffle_next(&inspection->shuffle) >> 16) % MAX_HELD_CYCLES;
    }
    return board->in_launch ? inspection->held_warps : 0;
}
