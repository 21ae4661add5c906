/* HEDDLE_STRESS: before the host gets the device, a busy kernel is cut off by a reset. */
#ifndef HEDDLE_SIM_HARNESS_STRESS_H
#define HEDDLE_SIM_HARNESS_STRESS_H

#include "hw/config.h"
#include "sim/byte_queue.h"

/* Queues the frames that start an endless kernel on a device just out of reset. All warps load,
 * store, add atomically, print and meet at barriers, and miss the cache. Returns false without host
 * memory. */
bool hd_queue_busy_kernel(struct hd_byte_queue *input, const struct hd_config *config);

#endif
