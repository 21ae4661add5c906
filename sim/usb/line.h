/* The bridge's serial port and the board at its far end, bit by bit, with noise in between. */
#ifndef HEDDLE_SIM_USB_LINE_H
#define HEDDLE_SIM_USB_LINE_H

#include "sim/usb/cable.h"

#include <stddef.h>

enum { HD_FIFO_MAX_BYTES = 4096 };

struct hd_fifo {
    uint8_t bytes[HD_FIFO_MAX_BYTES];
    size_t capacity, taken, put; /* The last two only rise. */
};

static inline size_t hd_fifo_size(const struct hd_fifo *fifo) {
    return fifo->put - fifo->taken;
}

static inline size_t hd_fifo_room(const struct hd_fifo *fifo) {
    return fifo->capacity - hd_fifo_size(fifo);
}

static inline void hd_fifo_put(struct hd_fifo *fifo, uint8_t byte) {
    fifo->bytes[fifo->put++ % HD_FIFO_MAX_BYTES] = byte;
}

static inline uint8_t hd_fifo_take(struct hd_fifo *fifo) {
    return fifo->bytes[fifo->taken++ % HD_FIFO_MAX_BYTES];
}

/* A byte on its way through a shift register. */
struct hd_shifter {
    unsigned bits, left;
    double phase; /* In bits */
    bool level;
};

struct hd_line {
    const struct hd_pins *pins;
    void *board;                /* NULL while the FPGA has no design */
    struct hd_tap_cable *cable; /* NULL without an Ethernet PHY */
    double baud, baud_error_percent;
    struct hd_fifo *to_send, *received;
    bool overrun, framing_error; /* Until the chip reports them */

    struct hd_emulator_faults faults;
    struct hd_emulator_counts counts;
    unsigned short random[3];

    struct hd_shifter sender, receiver;
    unsigned copies; /* Of `byte`, still to send */
    uint8_t byte;
    uint32_t idle_cycles;
};

/* Gives the FPGA its design, freshly reset, or takes it away. */
void hd_line_configure(struct hd_line *line, bool configured);

void hd_line_run(struct hd_line *line, uint32_t microseconds);

/* The same outside the bus's time, and only if Ethernet or a kernel needs it. Returns whether so.
 */
bool hd_line_serve_cable(struct hd_line *line, uint32_t microseconds);

#endif
