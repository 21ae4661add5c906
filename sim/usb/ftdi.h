/* An FT231X or FT2232, between USB packets and its pins. It shares no code with the driver. */
#ifndef HEDDLE_SIM_USB_FTDI_H
#define HEDDLE_SIM_USB_FTDI_H

#include "sim/usb/loading.h"
#include "sim/usb/products.h"

#include <linux/usb/ch9.h>

enum { HD_CHIP_STATUS_BYTES = 2 }; /* At the start of each packet to the host */

struct hd_ftdi_port {
    struct hd_fifo to_send, received;
    uint8_t mode, latency_ms;
    uint16_t framing, flow_control, event_character;
    uint32_t waited_us; /* Since the last packet to the host */
};

struct hd_ftdi_chip {
    struct hd_product product;
    struct hd_ftdi_port ports[HD_MAX_PORTS];
    struct hd_line line;
    struct hd_jtag jtag;
    struct hd_mpsse mpsse;
    struct hd_spi_flash flash;
};

/* Needs the product, and the line's pins and settings. */
void hd_chip_power_up(struct hd_ftdi_chip *chip);

void hd_chip_run(struct hd_ftdi_chip *chip, uint32_t microseconds);

/* Returns the size of the reply, at most 255 bytes, or -1 for a stall. */
int hd_chip_control(struct hd_ftdi_chip *chip, const struct usb_ctrlrequest *request,
                    uint8_t *reply);

/* One packet each. They return 0 when the chip answers "not now". */
size_t hd_chip_write(struct hd_ftdi_chip *chip, unsigned port, const uint8_t *packet, size_t size);
size_t hd_chip_read(struct hd_ftdi_chip *chip, unsigned number, uint8_t *packet);

#endif
