/* Copies and fills that the device does in its own memory, to spare a slow link. */
#ifndef HEDDLE_DRIVER_MEMORY_BLIT_H
#define HEDDLE_DRIVER_MEMORY_BLIT_H

#include "host/driver/device.h"

/* Fewer bytes cross the link sooner than a launch does. */
enum { HD_MIN_BLIT_BYTES = 1024 };

/* Copies at least HD_MIN_BLIT_BYTES. The ranges do not overlap. */
bool hd_blit_copy(struct hd_device *device, uint32_t to, uint32_t from, uint32_t size,
                  struct hd_error *error);

/* Whole words of global or local memory. */
bool hd_blit_zero(struct hd_device *device, uint32_t address, uint32_t size,
                  struct hd_error *error);

/* Like hd_link_store, but of a long stretch that repeats, such as a fill, it sends only the start.
 */
bool hd_blit_store(struct hd_device *device, uint32_t address, const uint8_t *bytes, size_t size,
                   struct hd_error *error);

#endif
