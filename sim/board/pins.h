/* A whole board in Verilator, seen from its serial pins and its Ethernet jack: the top level from
 * boards/, with its memory. It is a shared library that exports `heddle_pins`. One thread at a time
 * uses a board. */
#ifndef HEDDLE_SIM_PINS_H
#define HEDDLE_SIM_PINS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HD_PINS_SYMBOL "heddle_pins"

enum { HD_LED_HEARTBEAT = 1, HD_LED_BUSY = 2, HD_LED_FAULT = 4 };

/* With its CRC. */
struct hd_ethernet_frame {
    size_t size;
    uint8_t bytes[1518];
};

struct hd_cable {
    /* Returns whether it had a frame for the board. */
    bool (*give)(struct hd_cable *, struct hd_ethernet_frame *);
    void (*take)(struct hd_cable *, const struct hd_ethernet_frame *);
    bool pulled;
};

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

    /* Gives the board its PHY, with this cable in it. NULL for a design that has no Ethernet. */
    void (*attach)(void *board, struct hd_cable *cable);
};

#endif
