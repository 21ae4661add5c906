/* The core that add_heddle put in a LiteX SoC. This needs the headers that LiteX generates. */
#ifndef HEDDLE_BARE_HEDDLE_LITEX_H
#define HEDDLE_BARE_HEDDLE_LITEX_H

#include "host/bare/heddle.h"

#include <generated/mem.h>
#include <system.h>

static inline uint32_t heddle_litex_read(uint32_t offset) {
    return *(volatile uint32_t *)(HEDDLE_CONTROL_BASE + offset);
}

static inline void heddle_litex_write(uint32_t offset, uint32_t word) {
    *(volatile uint32_t *)(HEDDLE_CONTROL_BASE + offset) = word;
}

/* LiteX empties the second cache by reading through the first, so that one goes first. */
static inline void heddle_litex_flush(void) {
    flush_cpu_dcache();
    flush_l2_cache();
}

#define HEDDLE_LITEX_SOC                                                                           \
    ((struct heddle_soc){heddle_litex_read, heddle_litex_write, heddle_litex_flush,                \
                         (void *)MAIN_RAM_BASE, MAIN_RAM_SIZE})

#endif
