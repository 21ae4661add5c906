/* The library's hooks for `heddle debug`, which load the debugger. Outside it they do nothing. */
#include "host/base/paths.h"
#include "host/base/settings.h"
#include "host/driver/hooks.h"

#include <dlfcn.h>

static const struct hd_hooks *debugger;

static bool launch_begins(void **state, struct hd_device *device, const struct hd_launch *launch,
                          const struct hd_placement *placement, struct hd_error *error) {
    if (!hd_setting_text(HD_RUN_DEBUG))
        return true;
    if (!debugger) {
        char path[PATH_MAX];
        hd_set_path(path, "%s/lib/heddle/debugger.so", hd_prefix());
        void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        if (!library || !(debugger = dlsym(library, "heddle_debugger")))
            return HD_ERROR(error, "cannot load the debugger: %s", dlerror());
    }
    return debugger->launch_begins(state, device, launch, placement, error);
}

static void see(void *state, const struct hd_cycle *cycle) {
    debugger->cycle(state, cycle);
}

static bool launch_ended(void *state, const uint32_t *status, struct hd_error *error) {
    return debugger->launch_ended(state, status, error);
}

__attribute__((constructor)) static void add_hooks(void) {
    static const struct hd_hooks hooks = {launch_begins, see, launch_ended, NULL};
    hd_add_hooks(&hooks);
}
