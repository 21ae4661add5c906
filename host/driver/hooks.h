/* How a tool follows the driver's work, without the driver knowing the tool.
 *
 * Hooks are called on the thread that has reserved the device, so those of different devices may
 * run at the same time. A hook may use the device's link, except in `cycle`. */
#ifndef HEDDLE_DRIVER_HOOKS_H
#define HEDDLE_DRIVER_HOOKS_H

#include "host/driver/launch/launch.h"
#include "hw/inspector.h"

struct hd_hooks {
    /* Just before one of the program's launches starts; internal kernels are not shown. To follow
     * the launch, set `*state`, which starts as NULL. Returning false fails the launch. */
    bool (*launch_begins)(void **state, struct hd_device *device, const struct hd_launch *launch,
                          const struct hd_placement *placement, struct hd_error *error);

    /* In each cycle of a launch that is followed, on a simulator. */
    void (*cycle)(void *state, const struct hd_cycle *cycle);

    /* Once for each state that was set, even after a failure. `status` is NULL if the launch did
     * not come to an end. Returning false fails the launch. */
    bool (*launch_ended)(void *state, const uint32_t *status, struct hd_error *error);

    /* After bytes of a buffer object have crossed the link. May be NULL. */
    void (*transferred)(const struct hd_device *device, bool to_device, size_t bytes,
                        uint64_t nanoseconds);
};

enum { HD_MAX_HOOKS = 4 };

/* For a constructor, since it takes no lock. Returns false if there are too many. */
bool hd_add_hooks(const struct hd_hooks *hooks);

/* ---- The driver's side ---- */

/* The tools that follow one launch. It must stay in place until the launch has ended. */
struct hd_followers {
    struct hd_device *device;
    void *states[HD_MAX_HOOKS];
};

/* After a success, hd_notify_launch_ended must follow. */
bool hd_notify_launch_begins(struct hd_followers *followers, struct hd_device *device,
                             const struct hd_launch *launch, const struct hd_placement *placement,
                             struct hd_error *error);
bool hd_notify_launch_ended(struct hd_followers *followers, const uint32_t *status,
                            struct hd_error *error);

/* `started` is from hd_now_ns. */
void hd_notify_transfer(const struct hd_device *device, bool to_device, size_t bytes,
                        uint64_t started);

#endif
