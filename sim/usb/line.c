#include "sim/usb/line.h"

#include <glib.h>
#include <stdlib.h>

enum {
    FRAME_BITS = 10,
    POWER_UP_US = 1000, /* Reset, and the SDRAM's start and calibration */
    /* A board that has been idle for this long is not clocked until a byte comes. */
    SLEEP_US = 50,
    LED_CYCLES = 16, /* Shorter than any launch */
};

void hd_line_configure(struct hd_line *line, bool configured) {
    if (line->board)
        line->pins->close(line->board);
    line->board = configured ? line->pins->open() : NULL;
    if (configured && !line->board)
        g_error("the host is out of memory");
    if (line->board && line->cable)
        line->pins->attach(line->board, &line->cable->cable);
    for (uint32_t n = 0; line->board && n < POWER_UP_US * line->pins->clock_mhz; n++)
        line->pins->cycle(line->board, true);
    line->sender.level = line->receiver.level = true;
}

/* Returns how many times the byte arrives. */
static unsigned add_noise(struct hd_line *line, uint8_t *byte) {
    const struct hd_emulator_faults *faults = &line->faults;
    if (!faults->bytes_per_error || line->baud <= faults->clean_baud ||
        erand48(line->random) * faults->bytes_per_error >= 1)
        return 1;
    line->counts.damaged++;
    unsigned copies = (unsigned)(erand48(line->random) * 3);
    if (copies == 1)
        *byte ^= 1 + (unsigned)(erand48(line->random) * 255);
    return copies;
}

static bool send_level(struct hd_line *line, double bits_per_cycle) {
    struct hd_shifter *sender = &line->sender;
    if ((sender->phase += bits_per_cycle) < 1)
        return sender->level;
    sender->phase -= 1;
    if (!sender->left && !line->copies && hd_fifo_size(line->to_send)) {
        line->byte = hd_fifo_take(line->to_send);
        line->copies = add_noise(line, &line->byte);
        line->counts.sent++;
    }
    if (!sender->left && line->copies) {
        line->copies--;
        sender->bits = (0x100U | line->byte) << 1;
        sender->left = FRAME_BITS;
    }
    if (sender->left) {
        sender->level = sender->bits & 1;
        sender->bits >>= 1;
        sender->left--;
    }
    return sender->level;
}

static void store_byte(struct hd_line *line, uint8_t byte) {
    line->counts.received++;
    for (unsigned copies = add_noise(line, &byte); copies; copies--) {
        if (hd_fifo_room(line->received)) {
            hd_fifo_put(line->received, byte);
        } else {
            line->overrun = true;
            line->counts.overruns++;
        }
    }
}

/* Samples the middle of each bit, timed by the chip's own clock from the start bit's edge. */
static void receive_level(struct hd_line *line, bool level, double bits_per_cycle) {
    struct hd_shifter *receiver = &line->receiver;
    if (!receiver->left && receiver->level && !level)
        *receiver = (struct hd_shifter){.left = FRAME_BITS, .phase = 0.5};
    receiver->level = level;
    if (!receiver->left || (receiver->phase += bits_per_cycle) <= 1)
        return;
    receiver->phase -= 1;
    if (receiver->left == FRAME_BITS && level) {
        receiver->left = 0;
    } else if (--receiver->left) {
        receiver->bits = receiver->bits >> 1 | (unsigned)level << 7;
    } else {
        line->framing_error |= !level;
        store_byte(line, (uint8_t)receiver->bits);
    }
}

static void watch_leds(struct hd_line *line) {
    unsigned leds = line->board ? line->pins->leds(line->board) : 0;
    line->counts.launches += (leds & ~line->counts.leds & HD_LED_BUSY) != 0;
    line->counts.leds = leds;
}

static bool has_work(const struct hd_line *line) {
    return line->counts.leds & HD_LED_BUSY ||
           (line->cable && line->board && hd_cable_is_active(line->cable, line->pins->clock_mhz));
}

static bool is_active(const struct hd_line *line) {
    return hd_fifo_size(line->to_send) || line->sender.left || line->receiver.left ||
           has_work(line);
}

static void clock_board(struct hd_line *line, uint32_t microseconds) {
    uint32_t mhz = line->pins->clock_mhz;
    double bits_per_cycle = line->baud * (1 + line->baud_error_percent / 100) / (mhz * 1e6);
    bool cut = line->faults.line_cut;
    for (uint32_t n = 0; n < microseconds * mhz; n++) {
        if (is_active(line))
            line->idle_cycles = 0;
        if (line->idle_cycles == SLEEP_US * mhz)
            break;
        line->idle_cycles++;
        bool level = send_level(line, bits_per_cycle) || cut;
        level = !line->board || line->pins->cycle(line->board, level) || cut;
        receive_level(line, level, bits_per_cycle);
        if (++line->counts.cycles % LED_CYCLES == 0)
            watch_leds(line);
    }
}

void hd_line_run(struct hd_line *line, uint32_t microseconds) {
    if (line->cable)
        hd_cable_look(line->cable);
    clock_board(line, microseconds);
    line->counts.time_us += microseconds;
}

bool hd_line_serve_cable(struct hd_line *line, uint32_t microseconds) {
    hd_cable_look(line->cable);
    /* A wait is answered soon after its kernel ends. */
    if (line->counts.leds & HD_LED_BUSY)
        line->cable->last_frame_cycle = line->counts.cycles;
    if (!has_work(line))
        return false;
    clock_board(line, microseconds);
    return true;
}
