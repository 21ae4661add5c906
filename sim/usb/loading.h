/* As much of the ways into an FPGA as openFPGALoader uses. Only a bitstream's start is examined: if
 * that suits the chip, the FPGA becomes the board's Verilated design. */
#ifndef HEDDLE_SIM_USB_LOADING_H
#define HEDDLE_SIM_USB_LOADING_H

#include "sim/usb/line.h"
#include "sim/usb/spi_flash.h"

enum { HD_BITSTREAM_START_BYTES = 256 };

/* An ECP5's JTAG port, on the pins of an FT231X in bit-bang mode. */
struct hd_jtag {
    uint32_t idcode;
    uint8_t pins, state, instruction;
    uint32_t shifter;
    bool configuring;
    uint8_t burst[HD_BITSTREAM_START_BYTES];
    size_t burst_bits;
};

/* Sets the output pins. Returns all pins as they were before. */
uint8_t hd_jtag_set_pins(struct hd_jtag *jtag, struct hd_spi_flash *flash, struct hd_line *line,
                         uint8_t pins);

/* The serial engine of an FT2232H, wired to an iCE40's flash and reset. */
struct hd_mpsse {
    uint8_t low_pins; /* Those that it drives low */
    uint8_t command;
    uint32_t bytes_left;
};

/* Takes commands for as long as they are whole and their replies fit. */
void hd_mpsse_run(struct hd_mpsse *mpsse, struct hd_spi_flash *flash, struct hd_line *line,
                  struct hd_fifo *commands, struct hd_fifo *replies);
void hd_mpsse_drive(struct hd_mpsse *mpsse, struct hd_spi_flash *flash, struct hd_line *line,
                    uint8_t low_pins);

#endif
