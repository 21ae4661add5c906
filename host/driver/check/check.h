/* The host's half of a checked kernel: what it is told, and what its reports mean. */
#ifndef HEDDLE_DRIVER_CHECK_CHECK_H
#define HEDDLE_DRIVER_CHECK_CHECK_H

#include "host/driver/launch/launch.h"

/* What a checked kernel knows of its local memory: cells, and then marks. The marks of buffers
 * follow them in the shadow. */
uint64_t hd_local_shadow_bytes(const struct hd_launch *launch);

/* Fills in the start of the argument block. */
void hd_write_check_header(uint8_t *block, const struct hd_launch *launch,
                           const struct hd_placement *placement);

/* Returns false if the fault is not that of a failed check. */
bool hd_describe_failed_check(struct hd_device *device, const struct hd_launch *launch,
                              const struct hd_placement *placement,
                              const uint32_t status[HD_STATUS_WORDS], struct hd_error *error);

#endif
