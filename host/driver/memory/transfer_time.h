/* The time that a command other than a kernel takes on a device's clock. It is calculated, as if
 * the bytes were on a board and the host had no valid copy. */
#ifndef HEDDLE_DRIVER_MEMORY_TRANSFER_TIME_H
#define HEDDLE_DRIVER_MEMORY_TRANSFER_TIME_H

#include "host/driver/device.h"

/* On a board, each row may cost a round trip. Without rows it takes no time. */
struct hd_transfer {
    enum { HD_OVER_THE_LINK, HD_FILL_ON_DEVICE, HD_COPY_ON_DEVICE } kind;
    uint64_t rows, row_bytes;
};

uint64_t hd_transfer_ns(const struct hd_device *device, struct hd_transfer transfer);

#endif
