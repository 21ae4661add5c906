/* The host controller: moves transfers to and from the chip in packets, frame by frame. */
#ifndef HEDDLE_SIM_USB_BUS_H
#define HEDDLE_SIM_USB_BUS_H

#include "sim/usb/ftdi.h"

#include <linux/usbdevice_fs.h>

struct hd_transfer {
    struct usbdevfs_urb *urb;
    GQueue *finished; /* Its owner's */
    void *owner_data;
    uint64_t start_us;
};

struct hd_bus {
    struct hd_ftdi_chip chip;
    GQueue pending;
    bool unplugged;
    bool host_has_news;   /* It got bytes since its last write. */
    int64_t frame_end_us; /* By the real clock */
};

static inline unsigned hd_port_of(unsigned endpoint) {
    return ((endpoint & USB_ENDPOINT_NUMBER_MASK) - 1) / 2;
}

void hd_bus_submit(struct hd_bus *bus, struct hd_transfer *transfer);
void hd_bus_finish(struct hd_bus *bus, struct hd_transfer *transfer, int status);

/* A write has just missed a frame, and the host hears of a transfer's end after the frame. So a
 * round trip costs what it does on a real bus. A frame never takes less than its real time. */
void hd_bus_run_frame(struct hd_bus *bus);

#endif
