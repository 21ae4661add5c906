/* The pointers that a kernel gets, and what the core lets it change through them.
 * docs/reference/isa.md explains segments. */
#ifndef HEDDLE_DRIVER_MEMORY_SEGMENTS_H
#define HEDDLE_DRIVER_MEMORY_SEGMENTS_H

#include "host/driver/device.h"

/* A piece of memory that a launch uses. One of size 0 is a null pointer. */
struct hd_region {
    uint32_t address, size; /* Multiples of the alignment */
    bool writable;
    bool pinned;     /* Its pointer must be its address. */
    uint32_t serial; /* Equal serials get equal pointers in every launch, where that is possible. */

    uint32_t pointer;
};

/* Fills in the pointers, and sends the open device its segments. */
bool hd_map_regions(struct hd_device *device, struct hd_region *regions, size_t count,
                    struct hd_error *error);

#endif
