#ifndef HEDDLE_TOOLS_CLI_LIST_H
#define HEDDLE_TOOLS_CLI_LIST_H

#include "host/driver/device.h"

/* A device's line of `heddle list`. */
void hd_print_device(const char *name, const struct hd_device *device);

/* For commands that are about boards, and so never fall back on a simulator. */
#define HD_BOARDS_BY_DEFAULT "This command's default is $HEDDLE_DEVICE, else usb.\n"

#endif
