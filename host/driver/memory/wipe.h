/* Keeps one program's data from the next that takes the same board, even after a crash. */
#ifndef HEDDLE_DRIVER_MEMORY_WIPE_H
#define HEDDLE_DRIVER_MEMORY_WIPE_H

#include "host/driver/device.h"

/* Zeroes whatever an earlier program may have left in the open device: global and local memory,
 * registers, the constant bank and the printf ring. Does nothing to a simulator that starts as
 * zeros, or a second time.
 */
bool hd_wipe_board(struct hd_device *device, struct hd_error *error);

/* How much of each end of the memory this program has used, in bytes. */
struct hd_usage {
    uint32_t bottom, top;
};

/* Notes the usage on the board, for the next program. Call it before using more. */
bool hd_record_usage(struct hd_device *device, struct hd_usage usage, struct hd_error *error);

/* Where the note lies: in the null page, which no store of a kernel can reach. */
enum { HD_USAGE_WORDS = 3, HD_USAGE_ADDRESS = HD_WINDOW_FIRST_MAPPED - 4 * HD_USAGE_WORDS };

#endif
