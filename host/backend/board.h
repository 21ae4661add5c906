/* Reaching a board over USB or a serial port. Each error names one of absent, forbidden, busy,
 * blank or wrong bitstream where it can, and gives the cure on further lines. */
#ifndef HEDDLE_BACKEND_BOARD_H
#define HEDDLE_BACKEND_BOARD_H

#include "host/driver/device.h"

/* Learns the configuration from the board and lets go of it again, so that a program that only
 * lists devices keeps nobody out. */
bool hd_identify_board(struct hd_device *device, struct hd_error *error);

/* Takes an identified board, and stops any kernel that a dead program left running. */
struct hd_link *hd_take_board(const struct hd_device *device, struct hd_error *error);

/* Says that no device is `wanted`, which is as for hd_usb_matches. Returns false. */
bool hd_explain_absence(const struct hd_usb_devices *devices, const char *wanted,
                        struct hd_error *error);

#endif
