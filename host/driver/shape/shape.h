/* Chooses how a launch lies on the core. "Shapes" in docs/contributing/host.md explains the steps.
 */
#ifndef HEDDLE_DRIVER_SHAPE_SHAPE_H
#define HEDDLE_DRIVER_SHAPE_SHAPE_H

#include "host/driver/launch/launch.h"

/* What a kernel would find at its start, if it were placed with its argument block after its data.
 */
struct hd_scene {
    const struct hd_config *config;
    const struct hd_launch *launch;
    const struct hd_placement *placement;
    const uint32_t *bank;
    const uint8_t *block;
    uint32_t block_bytes, data_address;
};

/* The program's own groups, x first, and as many as fit. */
struct hd_shape hd_plain_shape(const struct hd_config *config, const struct hd_launch *launch);

/* The fastest shape that the kernel's freedoms allow. It depends on nothing but the scene. */
bool hd_choose_shape(const struct hd_scene *scene, struct hd_shape *shape, struct hd_error *error);

/* The same, but a launch like one of the device's latest costs no search. */
bool hd_recall_shape(struct hd_device *device, const struct hd_scene *scene, struct hd_shape *shape,
                     struct hd_error *error);

/* Where the launch's shape must start: in the guard, if any lane lies outside the range. */
uint32_t hd_shape_entry(const struct hd_launch *launch, const struct hd_shape *shape);

/* Makes a copy of the kernel's code read each local ID from where the shape's order puts it. */
void hd_reorder_ids(const struct hd_shape *shape, uint8_t *code, size_t bytes);

#endif
