/* The driver's hooks for the profiler and the debugger. Outside `heddle run --profile`, `--trace`,
 * `--wave` and `heddle debug` they do nothing. All are for the thread that runs commands. */
#ifndef HEDDLE_TOOLS_PROFILER_WATCH_H
#define HEDDLE_TOOLS_PROFILER_WATCH_H

#include "host/driver/launch/launch.h"

struct hd_watch;

/* Just before a launch starts. After a success, hd_watch_end must follow. */
bool hd_watch_begin(struct hd_watch **watch, struct hd_device *device,
                    const struct hd_launch *launch, const struct hd_placement *placement,
                    struct hd_error *error);

/* `status` is NULL if the launch did not come to an end. */
bool hd_watch_end(struct hd_watch *watch, const uint32_t *status, struct hd_error *error);

/* After the bytes of a buffer have crossed the link. `started` is from hd_now_ns. */
void hd_watch_transfer(const struct hd_device *device, bool to_device, size_t bytes,
                       uint64_t started);

#endif
