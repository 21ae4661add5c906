#include "sim/usb/loading.h"

#include <endian.h>
#include <string.h>

enum { TDO = 1 << 3, TCK = 1 << 5, TMS = 1 << 6, TDI = 1 << 7 };

/* IEEE 1149.1. The states of the instruction register follow those of the data register. */
enum { RESET, IDLE, SELECT, CAPTURE, SHIFT, EXIT1, PAUSE, EXIT2, UPDATE, IR = UPDATE - IDLE };

enum {
    ERASE = 0x0e,
    DISABLE = 0x26,
    SPI = 0x3a,
    READ_STATUS = 0x3c,
    REFRESH = 0x79,
    BURST = 0x7a,
    ENABLE = 0xc6,
    READ_ID = 0xe0,
};

enum { STATUS_DONE = 1 << 8, STATUS_CONFIGURING = 1 << 9 };

static uint8_t next_state(uint8_t state, bool tms) {
    static const uint8_t next[][2] = {
        [RESET] = {IDLE, RESET},    [IDLE] = {IDLE, SELECT},   [SELECT] = {CAPTURE, SELECT + IR},
        [CAPTURE] = {SHIFT, EXIT1}, [SHIFT] = {SHIFT, EXIT1},  [EXIT1] = {PAUSE, UPDATE},
        [PAUSE] = {PAUSE, EXIT2},   [EXIT2] = {SHIFT, UPDATE}, [UPDATE] = {IDLE, SELECT}};
    if (state <= UPDATE)
        return next[state][tms];
    if (state == SELECT + IR && tms)
        return RESET;
    return next[state - IR][tms] + (state == UPDATE + IR ? 0 : IR);
}

static bool suits_chip(const struct hd_jtag *jtag, const uint8_t *bitstream) {
    const uint32_t verify_id[] = {htobe32(0xe2000000), htobe32(jtag->idcode)};
    return memmem(bitstream, HD_BITSTREAM_START_BYTES, verify_id, sizeof verify_id) != NULL;
}

static void execute(struct hd_jtag *jtag, const struct hd_spi_flash *flash, struct hd_line *line) {
    if (jtag->instruction == ENABLE) {
        jtag->configuring = true;
    } else if (jtag->instruction == ERASE && jtag->configuring) {
        memset(jtag->burst, 0, sizeof jtag->burst);
        jtag->burst_bits = 0;
        hd_line_configure(line, false);
    } else if (jtag->instruction == DISABLE) {
        jtag->configuring = false;
        hd_line_configure(line, suits_chip(jtag, jtag->burst));
    } else if (jtag->instruction == REFRESH) {
        hd_line_configure(line, suits_chip(jtag, flash->bytes));
    }
}

static uint32_t captured_data(const struct hd_jtag *jtag, const struct hd_line *line) {
    if (jtag->instruction == READ_STATUS)
        return (line->board ? STATUS_DONE : 0) | (jtag->configuring ? STATUS_CONFIGURING : 0);
    return jtag->instruction == READ_ID ? jtag->idcode : 0;
}

static void shift_data(struct hd_jtag *jtag, struct hd_spi_flash *flash, bool tdi) {
    jtag->shifter = jtag->shifter >> 1 | (uint32_t)tdi << 31;
    if (jtag->instruction == SPI)
        hd_flash_clock(flash, tdi);
    if (jtag->instruction == BURST && jtag->burst_bits < 8 * sizeof jtag->burst) {
        jtag->burst[jtag->burst_bits / 8] |= tdi << (7 - jtag->burst_bits % 8);
        jtag->burst_bits++;
    }
}

static void clock_edge(struct hd_jtag *jtag, struct hd_spi_flash *flash, struct hd_line *line) {
    bool tdi = jtag->pins & TDI;
    if (jtag->state == CAPTURE)
        jtag->shifter = captured_data(jtag, line);
    else if (jtag->state == SHIFT)
        shift_data(jtag, flash, tdi);
    else if (jtag->state == SHIFT + IR)
        jtag->shifter = (jtag->shifter & 0xff) >> 1 | (uint32_t)tdi << 7;
    jtag->state = next_state(jtag->state, jtag->pins & TMS);
    if (jtag->state == RESET) {
        jtag->instruction = READ_ID;
    } else if (jtag->state == EXIT1) {
        hd_flash_deselect(flash);
    } else if (jtag->state == UPDATE + IR) {
        jtag->instruction = (uint8_t)jtag->shifter;
        execute(jtag, flash, line);
    }
}

uint8_t hd_jtag_set_pins(struct hd_jtag *jtag, struct hd_spi_flash *flash, struct hd_line *line,
                         uint8_t pins) {
    uint8_t before = jtag->pins;
    bool tdo = jtag->instruction == SPI ? hd_flash_output(flash) : jtag->shifter & 1;
    jtag->pins = pins & ~TDO;
    if (pins & ~before & TCK)
        clock_edge(jtag, flash, line);
    return before | (tdo ? TDO : 0);
}
