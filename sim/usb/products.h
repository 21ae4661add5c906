/* What the two boards tell a USB host about themselves. */
#ifndef HEDDLE_SIM_USB_PRODUCTS_H
#define HEDDLE_SIM_USB_PRODUCTS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { HD_MAX_PORTS = 2 };

/* A chip's release number is what tells its type. */
enum { HD_FT2232D = 0x0500, HD_FT2232H = 0x0700, HD_FT231X = 0x1000 };

struct hd_product {
    const char *board_prefix;
    const char *manufacturer, *name, *serial;
    uint16_t id, release;
    unsigned ports, serial_port;
    unsigned fifo_bytes;
    bool high_speed; /* On the bus; a full-speed hub takes this away. */
};

/* Returns NULL for a board without an FTDI chip. */
const struct hd_product *hd_product_of(const char *board);

void hd_use_ft2232d(struct hd_product *product);

/* That of the board's ECP5. */
uint32_t hd_idcode_of(const char *board);

static inline unsigned hd_packet_size(const struct hd_product *product) {
    return product->high_speed ? 512 : 64;
}

/* The device in umockdev's record format, at this port and address of bus 1. */
char *hd_product_record(const struct hd_product *product, unsigned port, unsigned address);

/* Writes at most 255 bytes. Returns their number, or 0 if there is no such string. */
size_t hd_string_descriptor(const struct hd_product *product, unsigned index, uint8_t *bytes);

#endif
