/* The FTDI bridges that are plugged in. Many products share their IDs, so boards are told apart by
 * the strings that Linux has already read, and looking for one opens nothing. */
#ifndef HEDDLE_BACKEND_USB_USB_DEVICES_H
#define HEDDLE_BACKEND_USB_USB_DEVICES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { HD_MAX_USB_DEVICES = 32, HD_USB_STRING_BYTES = 128 };

struct hd_bridge {
    const char *name;
    uint16_t product_id, first_release;
    uint8_t interface; /* That of the serial line */
    bool high_speed;   /* Its baud generator has a 12 MHz mode. */
};

enum hd_family { HD_ECP5, HD_ICE40 };

struct hd_known_board {
    const char *name; /* For `make flash BOARD=` */
    const char *product_prefix;
    uint16_t product_id;
    enum hd_family family;
    const char *loader_name; /* openFPGALoader's */
    bool only_by_name;       /* Other products have the same string. */
};

struct hd_usb_device {
    const struct hd_bridge *bridge;
    const struct hd_known_board *board; /* NULL for any other product */
    uint8_t bus, address;
    char port[HD_USB_STRING_BYTES]; /* Such as 1-2.4 */
    char product[HD_USB_STRING_BYTES], serial[HD_USB_STRING_BYTES];
    char name[HD_USB_STRING_BYTES + 4]; /* usb:SERIAL, or usb:PORT where that would be ambiguous */
};

struct hd_usb_devices {
    size_t count;
    struct hd_usb_device at[HD_MAX_USB_DEVICES];
};

/* In the order of their names. The caller frees the result, which is NULL without memory. */
struct hd_usb_devices *hd_list_usb_devices(void);

/* Whether `wanted` is the device's serial number or port. NULL stands for any board that its
 * strings give away. */
bool hd_usb_matches(const struct hd_usb_device *device, const char *wanted);

/* The node that Linux's serial driver offers for the board's line, if it has the interface. */
bool hd_find_tty(const struct hd_usb_device *device, char path[HD_USB_STRING_BYTES]);

#define HD_USB_NODE_FORMAT "/dev/bus/usb/%03u/%03u"

#endif
