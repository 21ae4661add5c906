/* The RTL's side of hw/inspector.h: where each warp is, and which warps a shuffle holds back.
 * Races, registers and memory come from the model that runs in lock-step. */
#ifndef HEDDLE_SIM_HARNESS_INSPECTION_H
#define HEDDLE_SIM_HARNESS_INSPECTION_H

#include "hw/config.h"
#include "hw/inspector.h"
#include "sim/shuffle.h"

struct hd_board;

struct hd_board_inspection {
    struct hd_observer observer;
    uint32_t next_seed;
    struct hd_shuffle shuffle;
    uint32_t held_warps, held_cycles;
    uint32_t live[HD_MAX_WARPS],
        last[HD_MAX_WARPS]; /* Lanes that have started, and that ran last */
    uint32_t pc[HD_MAX_WARPS][HD_MAX_LANES];
};

bool hd_board_prepare(struct hd_board *board, const struct hd_inspection *inspection);
bool hd_board_race(const struct hd_board *board, struct hd_race *race);
size_t hd_board_places(const struct hd_board *board, struct hd_warp_place *places);
bool hd_board_view(const struct hd_board *board, unsigned warp, struct hd_warp_view *view);
bool hd_board_peek(const struct hd_board *board, uint32_t item, uint32_t address, uint8_t *byte);
void hd_board_last_addresses(const struct hd_board *board, uint32_t addresses[HD_MAX_LANES]);

void hd_board_start_inspecting(struct hd_board *board);
void hd_board_follow_group(struct hd_board *board, unsigned slot);
void hd_board_follow(struct hd_board *board, unsigned warp, uint32_t pc, uint32_t lanes);

/* For each cycle of a shuffled launch: the warps that must not be picked. */
uint32_t hd_board_held_warps(struct hd_board *board);

#endif
