/* What the host asks of a simulator beyond the link: races in global memory, a shuffled order, and
 * where the warps are. On a board, these find nothing. */
#ifndef HEDDLE_DRIVER_REPORT_INSPECTION_H
#define HEDDLE_DRIVER_REPORT_INSPECTION_H

#include "host/driver/launch/launch.h"

/* Just before the launch starts. */
bool hd_prepare_inspection(struct hd_device *device, const struct hd_launch *launch,
                           const struct hd_placement *placement, struct hd_error *error);

/* After a launch that ran to its end. A race is an error. */
bool hd_check_global_races(struct hd_device *device, const struct hd_launch *launch,
                           const struct hd_placement *placement, struct hd_error *error);

/* Lines that say where a stopped launch was, or NULL. The caller frees them. */
char *hd_describe_warps(struct hd_device *device, const struct hd_launch *launch,
                        const uint32_t status[HD_STATUS_WORDS]);

#endif
