/* Linux's side of a USB device: the ioctls that libusb makes, served through umockdev.
 *
 * Simulated time passes only while the host waits for a transfer. So the board sees a host that
 * answers at once, however slow the simulation or loaded the machine. */
#ifndef HEDDLE_SIM_USB_USBFS_H
#define HEDDLE_SIM_USB_USBFS_H

#include "sim/usb/bus.h"

#include <umockdev.h>

struct hd_usbfs {
    struct hd_bus bus;
    UMockdevTestbed *testbed;
    unsigned number;
    bool listed;
    const void *owners[HD_MAX_PORTS]; /* An open file, the serial driver, or NULL */
};

/* Makes the device appear in the testbed. From then on it belongs to umockdev's thread. */
bool hd_usbfs_plug_in(struct hd_usbfs *device, GError **error);

#endif
