/* Which bytes of a buffer or image have been set, for checking. The host's commands keep the marks
 * here, and a checked kernel borrows them in the device's memory. Like the bytes, they are for a
 * thread with a reservation. NULL marks are those of an object whose bytes all count as set. */
#ifndef HEDDLE_DRIVER_CHECK_MARKS_H
#define HEDDLE_DRIVER_CHECK_MARKS_H

#include "host/driver/launch/launch.h"

/* No byte is set. Returns NULL when the host is out of memory. `free` frees them. */
struct hd_marks *hd_marks_create(size_t size);

void hd_marks_fill(struct hd_marks *marks, size_t offset, size_t size, bool set);

/* The ranges do not overlap. */
void hd_marks_copy(struct hd_marks *to, size_t to_offset, const struct hd_marks *from,
                   size_t from_offset, size_t size);

/* Chooses the marks that the launch borrows, and returns their bytes, which are at most `room`. */
uint64_t hd_choose_marks(const struct hd_launch *launch, uint64_t room);

/* The kernel's pointer to an argument's marks, when the borrowed ones start at `first`; or 0. */
uint32_t hd_marks_pointer(const struct hd_launch_argument *argument, uint32_t first);

/* These send the chosen marks to an address of the device, and take them back. Where a launch had
 * none, or failed, all that it may have written counts as set. */
bool hd_lend_marks(struct hd_device *device, const struct hd_launch *launch, uint32_t address,
                   struct hd_error *error);
bool hd_collect_marks(struct hd_device *device, const struct hd_launch *launch, uint32_t address,
                      bool succeeded, struct hd_error *error);

#endif
