/* The hooks that put the debugger on each launch. Outside `heddle debug` they do nothing. */
#include "host/base/settings.h"
#include "host/driver/hooks.h"
#include "host/tools/debugger/debugger.h"

static bool launch_begins(void **state, struct hd_device *device, const struct hd_launch *launch,
                          const struct hd_placement *placement, struct hd_error *error) {
    const char *commands = hd_setting_text(HD_RUN_DEBUG);
    if (!commands)
        return true;
    *state = hd_debugger_attach(commands, device, launch, placement, error);
    return *state != NULL;
}

static void see(void *state, const struct hd_cycle *cycle) {
    hd_debugger_see(state, cycle);
}

static bool launch_ended(void *state, const uint32_t *status, struct hd_error *error) {
    (void)status, (void)error;
    hd_debugger_detach(state);
    return true;
}

__attribute__((constructor)) static void add_hooks(void) {
    static const struct hd_hooks hooks = {launch_begins, see, launch_ended, NULL};
    hd_add_hooks(&hooks);
}
