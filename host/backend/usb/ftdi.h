/* The serial port of an FTDI bridge, through libusb: claiming it, and its vendor requests. */
#ifndef HEDDLE_BACKEND_USB_FTDI_H
#define HEDDLE_BACKEND_USB_FTDI_H

#include "host/backend/usb/usb_devices.h"
#include "host/base/error.h"

#include <libusb-1.0/libusb.h>

/* Every packet from the chip starts with this much status, and may have nothing else. */
enum { HD_FTDI_STATUS_BYTES = 2, HD_FTDI_MAX_FIFO_BYTES = 4096 };

struct hd_ftdi {
    libusb_context *context;
    libusb_device_handle *handle;
    const struct hd_bridge *bridge;
    bool claimed;
    uint8_t in_endpoint, out_endpoint;
    int packet_size;
};

/* Takes the port from the kernel's driver, and leaves it empty, with a latency timer of 1 ms. Close
 * it after a failure too. */
bool hd_ftdi_open(struct hd_ftdi *ftdi, const struct hd_usb_device *device, struct hd_error *error);

/* Hands the port back to the kernel's driver. */
void hd_ftdi_close(struct hd_ftdi *ftdi);

bool hd_ftdi_set_baud(struct hd_ftdi *ftdi, uint32_t baud, struct hd_error *error);

/* Explains one of libusb's error codes. Returns false. */
bool hd_ftdi_explain(int code, struct hd_error *error);

#endif
