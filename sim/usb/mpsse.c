#include "sim/usb/loading.h"

#include <string.h>

enum { FLASH_SELECT = 1 << 4, FPGA_DONE = 1 << 6, FPGA_RESET = 1 << 7 };

/* A command below SET_PINS moves bytes, and has these two flags. */
enum { WRITES = 0x10, READS = 0x20 };
enum { SET_PINS = 0x80, GET_PINS, SET_HIGH_PINS, GET_HIGH_PINS, SET_DIVISOR = 0x86 };

void hd_mpsse_drive(struct hd_mpsse *mpsse, struct hd_spi_flash *flash, struct hd_line *line,
                    uint8_t low_pins) {
    static const uint8_t preamble[] = {0x7e, 0xaa, 0x99, 0x7e};
    uint8_t changed = mpsse->low_pins ^ low_pins;
    mpsse->low_pins = low_pins;
    if (changed & FLASH_SELECT)
        hd_flash_deselect(flash);
    if (changed & FPGA_RESET)
        hd_line_configure(line, !(low_pins & FPGA_RESET) &&
                                    memmem(flash->bytes, HD_BITSTREAM_START_BYTES, preamble, 4));
}

static void move_byte(struct hd_mpsse *mpsse, struct hd_spi_flash *flash, struct hd_fifo *commands,
                      struct hd_fifo *replies) {
    uint8_t byte = mpsse->command & WRITES ? hd_fifo_take(commands) : 0;
    for (int n = 0; n < 8 && mpsse->low_pins & FLASH_SELECT; n++) {
        bool output = hd_flash_output(flash);
        hd_flash_clock(flash, byte & 0x80);
        byte = (uint8_t)(byte << 1 | output);
    }
    if (mpsse->command & READS)
        hd_fifo_put(replies, byte);
    mpsse->bytes_left--;
}

static bool take_command(struct hd_mpsse *mpsse, struct hd_spi_flash *flash, struct hd_line *line,
                         struct hd_fifo *commands, struct hd_fifo *replies) {
    uint8_t command = commands->bytes[commands->taken % HD_FIFO_MAX_BYTES], bytes[3] = {0};
    size_t size = command <= SET_PINS || command == SET_HIGH_PINS || command == SET_DIVISOR ? 3 : 1;
    if (hd_fifo_size(commands) < size)
        return false;
    for (size_t i = 0; i < size; i++)
        bytes[i] = hd_fifo_take(commands);
    mpsse->command = command;
    if (command < SET_PINS)
        mpsse->bytes_left = 1U + bytes[1] + 256U * bytes[2];
    else if (command == SET_PINS)
        hd_mpsse_drive(mpsse, flash, line, ~bytes[1] & bytes[2]);
    else if (command == GET_PINS || command == GET_HIGH_PINS)
        hd_fifo_put(replies, (uint8_t)~(mpsse->low_pins | (line->board ? 0 : FPGA_DONE)));
    return true;
}

void hd_mpsse_run(struct hd_mpsse *mpsse, struct hd_spi_flash *flash, struct hd_line *line,
                  struct hd_fifo *commands, struct hd_fifo *replies) {
    while (hd_fifo_room(replies)) {
        if (mpsse->bytes_left && (!(mpsse->command & WRITES) || hd_fifo_size(commands)))
            move_byte(mpsse, flash, commands, replies);
        else if (mpsse->bytes_left || !take_command(mpsse, flash, line, commands, replies))
            return;
    }
}
