#include "sim/harness/board.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/harness/lockstep.h"
#include "sim/model/core.h"

/* The last writes of a launch take this long to reach the memory's pins. No reply is as quick. */
enum { SETTLING_CYCLES = 10 };

static _Thread_local struct hd_board *selected;

static bool matches_build(const struct hd_config *config, const uint32_t *identity,
                          const char *path, char *error, size_t error_size) {
    struct hd_config built;
    if (!hd_config_from_identity(&built, identity, error, error_size))
        return false;
#define COMPARE(key, KEY)                                                                          \
    if (config->key != built.key) {                                                                \
        snprintf(error, error_size,                                                                \
                 "%s has " #key " = %u, but its simulator was built with %u; "                     \
                 "the device rtl:%s builds one that fits",                                         \
                 path, config->key, built.key, path);                                              \
        return false;                                                                              \
    }
    HD_CONFIG_KEYS(COMPARE)
    return true;
}

static bool allocate(struct hd_board *board, struct hd_simulator_options options) {
    const struct hd_config *config = &board->config;
    if (!(board->memory = calloc(config->memory_bytes, 1)))
        return false;
    board->stress_seed = options.stress_seed;
    hd_sdram_init(&board->sdram, board->memory, config->memory_bytes, hd_sdram_mhz(config),
                  &board->failure);
    if (options.lockstep && !(board->lockstep = hd_lockstep_create(
                                  config, board->memory, &board->traced_cycle, &board->failure)))
        return false;
    return true;
}

struct hd_board *hd_board_open(const char *config_path, const uint32_t *identity,
                               struct hd_simulator_options options, char *error,
                               size_t error_size) {
    struct hd_config config;
    if (!hd_config_read(&config, config_path, error, error_size) ||
        !matches_build(&config, identity, config_path, error, error_size))
        return NULL;
    struct hd_board *board = calloc(1, sizeof *board);
    if (board) {
        board->config = config;
        board->traced_cycle = UINT64_MAX;
        if (allocate(board, options))
            return board;
        hd_board_close(board);
    }
    snprintf(error, error_size, "the host has no memory for a board of %u bytes",
             config.memory_bytes);
    return NULL;
}

void hd_board_close(struct hd_board *board) {
    hd_lockstep_destroy(board->lockstep);
    hd_byte_queue_free(&board->input);
    free(board->memory);
    free(board);
}

uint32_t hd_board_ram_edge(struct hd_board *board, unsigned bank, uint32_t word,
                           unsigned byte_enables, uint32_t data) {
    uint32_t bank_bytes = board->config.memory_bytes / 2;
    uint8_t *bytes = board->memory + bank * bank_bytes + (word * 4 & (bank_bytes - 1));
    if (!byte_enables) {
        memcpy(&data, bytes, sizeof data);
        return data;
    }
    for (int i = 0; i < 4; i++)
        if (byte_enables >> i & 1)
            bytes[i] = (uint8_t)(data >> 8 * i);
    return hd_garbage(board->cycle);
}

void hd_board_review(struct hd_board *board) {
    board->review_cycle = 0;
    if (board->lockstep)
        hd_lockstep_end(board->lockstep, board->fault);
}

/* ---- The trace ---- */

void hd_board_select(struct hd_board *board) {
    selected = board;
}

static uint8_t *memory_word(unsigned address) {
    return selected->memory + (address & (selected->config.memory_bytes - 4));
}

unsigned hd_memory_load(unsigned address) {
    return hd_load_word(memory_word(address));
}

void hd_memory_store(unsigned address, unsigned word) {
    memcpy(memory_word(address), &word, sizeof word);
}

static void start_launch(struct hd_board *board) {
    if (board->review_cycle)
        hd_board_review(board);
    board->in_launch = true;
    hd_board_start_inspecting(board);
    if (board->lockstep)
        hd_lockstep_start(board->lockstep);
}

void hd_trace_control(unsigned address, unsigned data) {
    struct hd_board *board = selected;
    if (address == HD_CONTROL_LAUNCH + 4 * HD_LAUNCH_COMMAND) {
        if (data == HD_COMMAND_START && !board->in_launch)
            start_launch(board);
        return;
    }
    if (address - HD_CONTROL_LAUNCH < sizeof board->launch && !board->in_launch)
        board->launch[(address - HD_CONTROL_LAUNCH) / 4] = data;
    if (board->lockstep)
        hd_lockstep_control(board->lockstep, address, data);
}

void hd_trace_group(unsigned slot) {
    hd_board_follow_group(selected, slot);
    if (selected->lockstep)
        hd_lockstep_group(selected->lockstep, slot);
}

void hd_trace_cycle(unsigned counter, unsigned flags, unsigned warp, unsigned pc, unsigned lanes,
                    unsigned served, unsigned age) {
    selected->traced_cycle++;
    const struct hd_observer *observer = &selected->inspection.observer;
    if (observer->see)
        observer->see(observer->context,
                      &(struct hd_cycle){.counter = (uint8_t)counter,
                                         .has_warp = flags & 1,
                                         .arrives = flags & 2,
                                         .hits = flags & 4,
                                         .warp = (uint8_t)warp,
                                         .pc = pc,
                                         .lanes = lanes,
                                         .served = served,
                                         .age = age < UINT16_MAX ? age : UINT16_MAX,
                                         .stages = selected->stages});
}

void hd_trace_stages(unsigned select_cycles, unsigned fetch_cycles, unsigned decode_cycles,
                     unsigned commit, unsigned write) {
    selected->stages =
        (struct hd_stages){select_cycles, fetch_cycles, decode_cycles, commit, write};
}

char hd_trace_letter(unsigned pc, unsigned position) {
    struct hd_assembly assembly =
        hd_disassemble(&selected->config, hd_memory_load(hd_board_code_address(selected, pc)));
    return position < strlen(assembly.text) ? assembly.text[position] : ' ';
}

void hd_trace_commit(unsigned warp, unsigned pc, unsigned lanes) {
    hd_board_follow(selected, warp, pc, lanes);
    if (selected->lockstep)
        hd_lockstep_commit(selected->lockstep, warp, pc, lanes);
}

void hd_trace_result(unsigned warp, unsigned number, unsigned lane, unsigned value) {
    if (selected->lockstep)
        hd_lockstep_result(selected->lockstep, warp, number, lane, value);
}

void hd_trace_end(unsigned fault) {
    selected->in_launch = false;
    selected->fault = fault;
    selected->review_cycle = selected->cycle + SETTLING_CYCLES;
}
