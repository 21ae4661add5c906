#ifndef HEDDLE_DRIVER_MEMORY_MEMORY_TEST_H
#define HEDDLE_DRIVER_MEMORY_MEMORY_TEST_H

#include "host/driver/device.h"

enum { HD_MIN_TESTED_BYTES = 2 * HD_WINDOW_FIRST_MAPPED };

/* Checks that each bit of the first `size` bytes of an open device holds a 0 and a 1, and that no
 * two addresses of the whole memory that differ in one bit are one place. Overwrites the memory. */
bool hd_test_memory(struct hd_device *device, uint32_t size, struct hd_error *error);

#endif
