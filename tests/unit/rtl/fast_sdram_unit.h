/* The Verilated fast SDRAM of the ULX3S. */
#ifndef HEDDLE_TESTS_RTL_FAST_SDRAM_UNIT_H
#define HEDDLE_TESTS_RTL_FAST_SDRAM_UNIT_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "sim/harness/sdram.h"

enum { LINE_WORDS = 16 };

struct sdram_inputs {
    bool reset, restart, valid, write;
    uint32_t line, data[LINE_WORDS];
    uint64_t bytes;
};

struct sdram_outputs {
    bool ready, slow, accepted, response;
    uint32_t delay_ps, data[LINE_WORDS];
};

/* Makes a new board. sim/board/ulx3s/sdram_chip.sv explains the two times. */
void sdram_power_on(struct hd_sdram *chip, uint32_t valid_ps, uint32_t held_ps);

/* Runs one cycle of the core. Returns the outputs as they stood before its edge. */
struct sdram_outputs sdram_step(const struct sdram_inputs *inputs);

#ifdef __cplusplus
}
#endif

#endif
