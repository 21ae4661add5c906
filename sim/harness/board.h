/* Everything around the simulated RTL: its memory, the host's bytes, and whoever follows its trace.
 */
#ifndef HEDDLE_SIM_HARNESS_BOARD_H
#define HEDDLE_SIM_HARNESS_BOARD_H

#include "hw/config.h"
#include "hw/simulator.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "sim/byte_queue.h"
#include "sim/harness/inspection.h"
#include "sim/harness/sdram.h"
#include "sim/harness/stress.h"

struct hd_board {
    struct hd_config config;
    struct hd_failure failure;
    struct hd_byte_queue input;
    uint8_t *memory;
    struct hd_sdram sdram;
    uint64_t cycle;

    /* The last cycle that the monitor reported. As in a trace, only those of launches count. */
    uint64_t traced_cycle;
    struct hd_stages stages;

    uint32_t stress_seed; /* HEDDLE_STRESS, or 0 */

    /* NULL unless the host asks for it. */
    struct hd_lockstep *lockstep;

    struct hd_board_inspection inspection;

    /* The launch, as the trace shows it. */
    bool in_launch;
    uint32_t launch[HD_LAUNCH_COMMAND], fault;
    uint64_t review_cycle; /* When to call hd_board_review, or 0. */
};

static inline uint32_t hd_board_code_address(const struct hd_board *board, uint32_t pc) {
    return (board->launch[HD_LAUNCH_CODE_BASE] + pc) & (board->config.memory_bytes - 4);
}

/* `identity` is what the RTL was built for. Returns NULL and explains why in `error`. */
struct hd_board *hd_board_open(const char *config_path, const uint32_t *identity,
                               struct hd_simulator_options options, char *error, size_t error_size);
void hd_board_close(struct hd_board *board);

/* A rising edge at one of the two banks of on-chip memory. Returns the bank's output. */
uint32_t hd_board_ram_edge(struct hd_board *board, unsigned bank, uint32_t word,
                           unsigned byte_enables, uint32_t data);

/* Checks and reports the launch that has ended. */
void hd_board_review(struct hd_board *board);

/* Names the board whose RTL this thread evaluates, which then gets the calls below. */
void hd_board_select(struct hd_board *board);

/* The DPI imports of sim/rtl. */
unsigned hd_memory_load(unsigned address);
void hd_memory_store(unsigned address, unsigned word);
void hd_trace_control(unsigned address, unsigned data);
void hd_trace_group(unsigned slot);
void hd_trace_cycle(unsigned counter, unsigned flags, unsigned warp, unsigned pc, unsigned lanes,
                    unsigned served, unsigned age);
void hd_trace_stages(unsigned select_cycles, unsigned fetch_cycles, unsigned decode_cycles,
                     unsigned commit, unsigned write);
char hd_trace_letter(unsigned pc, unsigned position);
void hd_trace_commit(unsigned warp, unsigned pc, unsigned lanes);
void hd_trace_result(unsigned warp, unsigned number, unsigned lane, unsigned value);
void hd_trace_end(unsigned fault);

#ifdef __cplusplus
}
#endif

#endif
