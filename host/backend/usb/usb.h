/* The parts of the backend usb that `heddle flash` uses too. */
#ifndef HEDDLE_BACKEND_USB_USB_H
#define HEDDLE_BACKEND_USB_USB_H

#include "host/backend/backend.h"
#include "host/backend/usb/usb_devices.h"

/* Asks the board for its configuration, and lets go of it again. */
bool hd_identify_usb(const struct hd_usb_device *device, struct hd_found *found,
                     struct hd_error *error);

/* Says that no device is `wanted`, which is as for hd_usb_matches. Returns false. */
bool hd_explain_absence(const struct hd_usb_devices *devices, const char *wanted,
                        struct hd_error *error);

#endif
