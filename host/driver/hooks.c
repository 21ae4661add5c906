#include "host/driver/hooks.h"

#include "host/base/clock.h"

static const struct hd_hooks *tools[HD_MAX_HOOKS];
static size_t tool_count;

bool hd_add_hooks(const struct hd_hooks *hooks) {
    if (tool_count == HD_MAX_HOOKS)
        return false;
    tools[tool_count++] = hooks;
    return true;
}

static void notify_cycle(void *context, const struct hd_cycle *cycle) {
    const struct hd_followers *followers = context;
    for (size_t i = 0; i < tool_count; i++)
        if (followers->states[i])
            tools[i]->cycle(followers->states[i], cycle);
}

/* An observer slows a simulator down, so a launch that no tool follows gets none. */
static void observe(const struct hd_followers *followers, struct hd_observer observer) {
    const struct hd_transport *transport = hd_link_transport(followers->device->link);
    bool followed = false;
    for (size_t i = 0; i < tool_count; i++)
        followed |= followers->states[i] != NULL;
    if (followed && transport->inspector)
        transport->inspector->observe(transport->inspected, observer);
}

bool hd_notify_launch_begins(struct hd_followers *followers, struct hd_device *device,
                             const struct hd_launch *launch, const struct hd_placement *placement,
                             struct hd_error *error) {
    *followers = (struct hd_followers){.device = device};
    for (size_t i = 0; i < tool_count; i++) {
        if (!tools[i]->launch_begins(&followers->states[i], device, launch, placement, error)) {
            hd_notify_launch_ended(followers, NULL, error);
            return false;
        }
    }
    observe(followers, (struct hd_observer){notify_cycle, followers});
    return true;
}

bool hd_notify_launch_ended(struct hd_followers *followers, const uint32_t *status,
                            struct hd_error *error) {
    observe(followers, (struct hd_observer){0});
    bool fine = true;
    for (size_t i = 0; i < tool_count; i++)
        if (followers->states[i])
            fine &= tools[i]->launch_ended(followers->states[i], status, error);
    return fine;
}

void hd_notify_transfer(const struct hd_device *device, bool to_device, size_t bytes,
                        uint64_t started) {
    uint64_t nanoseconds = hd_now_ns() - started;
    for (size_t i = 0; i < tool_count; i++)
        if (tools[i]->transferred)
            tools[i]->transferred(device, to_device, bytes, nanoseconds);
}
