/* The levels of the core's clock and the SDRAM's, step by step through a cycle of the core. */
#ifndef HEDDLE_SIM_HARNESS_CLOCKS_H
#define HEDDLE_SIM_HARNESS_CLOCKS_H

#include <stdbool.h>
#include <stdint.h>

struct hd_clock_levels {
    bool core, sdram;
};

static inline unsigned hd_clock_steps(bool fast_sdram) {
    return fast_sdram ? 3 : 2;
}

/* The core's clock rises in the first step and falls in the last. The SDRAM's turns in each. */
static inline struct hd_clock_levels hd_clocks_at(bool fast_sdram, uint64_t cycle, unsigned step) {
    unsigned steps = hd_clock_steps(fast_sdram);
    struct hd_clock_levels levels = {step + 1 < steps, (cycle * steps + step) % 2 == 0};
    return levels;
}

#endif
