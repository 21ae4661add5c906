/* A whole board in Verilator, seen from its serial pins: the top level from boards/, with its
 * memory. It is a shared library that exports `heddle_pins`. One thread at a time uses a board. */
#ifndef HEDDLE_SIM_PINS_H
#define HEDDLE_SIM_PINS_H

#include <stdbool.h>
#include <stdint.h>

#define HD_PINS_SYMBOL "heddle_pins"

enum { HD_LED_HEARTBEAT = 1, HD_LED_BUSY = 2, HD_LED_FAULT = 4 };

struct hd_pins {
    uint32_t clock_mhz;

    /* Powers a board up. Returns NULL when the host is out of memory. */
    void *(*open)(void);
    void (*close)(void *board);

    /* Runs one cycle of the core's clock with this level at the board's receiver, and returns the
     * level that the board sends. */
    bool (*cycle)(void *board, bool level);

    /* Why the simulation has failed, such as a broken SDRAM timing, or NULL. */
    const char *(*failure)(void *board);

    /* The LEDs that are lit. */
    unsigned (*leds)(void *board);
};

#endif
