/* A core with one slot stands idle between groups. There a kernel that sees only its global IDs
 * runs as one group for each row of the range, and each lane loops over the row's work-items. */
#ifndef HEDDLE_DRIVER_SHAPE_LOOP_H
#define HEDDLE_DRIVER_SHAPE_LOOP_H

#include "host/driver/launch/launch.h"

/* If looping pays, gives the launch the shape and the rewritten binary for it. That binary lives as
 * long as the launch's own. */
bool hd_try_looping(const struct hd_config *config, struct hd_launch *launch);

/* The rest need a launch that loops. */
uint32_t hd_loop_entry(const struct hd_launch *launch);
bool hd_write_loop_bounds(struct hd_device *device, const struct hd_launch *launch,
                          struct hd_error *error);

/* Finds the work-item of its row that a lane had come to when the launch ended. */
bool hd_read_loop_position(struct hd_device *device, const struct hd_launch *launch, uint32_t lane,
                           uint32_t *position);

#endif
