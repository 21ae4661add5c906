/* A byte stream to one device. One thread at a time uses it. */
#ifndef HEDDLE_BACKEND_LINK_TRANSPORT_H
#define HEDDLE_BACKEND_LINK_TRANSPORT_H

#include "host/base/error.h"

#include <stddef.h>
#include <stdint.h>

struct hd_transport {
    bool (*send)(struct hd_transport *, const uint8_t *bytes, size_t size, struct hd_error *);

    /* Blocks until bytes have come. Leaves `size` 0 after the transport's own time-out, which is
     * far longer than a round trip. */
    bool (*receive)(struct hd_transport *, uint8_t *bytes, size_t capacity, size_t *size,
                    struct hd_error *);

    void (*close)(struct hd_transport *);

    /* The device's memory where the host can reach it without the link, else NULL. */
    uint8_t *memory;

    /* Lets what was sent leave at the old rate first, and may discard what has come meanwhile.
     * NULL where there is no serial line. */
    bool (*set_baud)(struct hd_transport *, uint32_t baud, struct hd_error *);

    /* All the time that `receive` has waited on a serial line, by the board's clock. */
    double waited_ms;

    /* A simulator's (hw/inspector.h) and the device to give it, else NULL. */
    const struct hd_inspector *inspector;
    void *inspected;
};

/* Loads a simulator plug-in and powers it up. Its time-out counts simulated cycles. */
struct hd_transport *hd_simulator_open(const char *plugin_path, const char *config_path,
                                       struct hd_error *error);

/* These two keep other processes off the board until they are closed. An error starts with
 * "absent", "forbidden" or "busy" where one of those is the cause. */
struct hd_usb_device;
struct hd_transport *hd_usb_open(const struct hd_usb_device *device, struct hd_error *error);
struct hd_transport *hd_serial_open(const char *path, struct hd_error *error);

/* False if a program has locked the port. Taking the USB device would pull it from under that one.
 */
bool hd_serial_is_free(const char *path, struct hd_error *error);

/* A program that only lists the boards holds each for a moment, so others try for this long. */
enum { HD_BUSY_TRIES = 10, HD_BUSY_PAUSE_US = 50000 };

#define HD_FORKED_MESSAGE "the board belongs to the process that this one was forked from"

#endif
