/* Designs that are not Heddle. With FOREIGN_PERIOD_US unset, the FPGA echoes its pin. Otherwise it
 * sends the letter U at 115,200 baud, this often. */
#include "sim/board/pins.h"

#include <stdlib.h>

enum { CLOCK_MHZ = 12, CYCLES_PER_BIT = 104 };

static unsigned long period, now;

static void *open_board(void) {
    period = CLOCK_MHZ * strtoul(getenv("FOREIGN_PERIOD_US") ?: "0", NULL, 10);
    return &now;
}

static void close_board(void *board) {
    (void)board;
}

static bool cycle(void *board, bool level) {
    (void)board;
    if (!period)
        return level;
    unsigned long bit = now++ % period / CYCLES_PER_BIT;
    return bit > 9 || bit % 2;
}

static const char *failure(void *board) {
    (void)board;
    return NULL;
}

/* A board that is busy is clocked all the time. */
static unsigned leds(void *board) {
    (void)board;
    return period ? HD_LED_BUSY : 0;
}

const struct hd_pins heddle_pins = {CLOCK_MHZ, open_board, close_board, cycle, failure, leds, NULL};
