/* Keeps apart the commands of different devices that need the same thing.
 *
 * A command has to itself its device, its buffer objects, and the devices on which those lie. */
#ifndef HEDDLE_DRIVER_MEMORY_RESERVATION_H
#define HEDDLE_DRIVER_MEMORY_RESERVATION_H

#include "host/driver/memory/memory.h"

struct hd_reservation {
    struct hd_device *device;
    struct hd_buffer_object *const *bos; /* Some may be NULL. */
    size_t bo_count;

    struct hd_reservation *next;
    bool granted;
};

/* Blocks until it can take all at once. Of two that compete, the first to ask goes first. */
void hd_reserve(struct hd_reservation *reservation);
void hd_end_reservation(struct hd_reservation *reservation);

#endif
