/* `heddle debug`: `heddle run`, with the library's debugger switched on. */
#include "host/base/settings.h"
#include "host/driver/device.h"
#include "host/tools/cli/commands.h"
#include "host/tools/cli/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *commands_path;
static bool optimizes;

/* NULL unless the list names one simulator. */
static const struct hd_backend *only_simulator(const char *names) {
    const char *config;
    const struct hd_backend *backend = hd_backend_of(names + strspn(names, " \t"), &config);
    return backend && backend->simulated && config && !strchr(names, ',') ? backend : NULL;
}

/* PyOpenCL's own cache would hand us binaries without names, and keep our slow ones. */
static bool choose_code(void) {
    return hd_set(HD_RUN_DEBUG_OPTIMIZED, optimizes ? "1" : "0") &&
           setenv("PYOPENCL_NO_CACHE", "1", 1) == 0;
}

static int debug(int count, char **arguments) {
    const char *device = hd_named_devices(HD_DEFAULT_DEVICE);
    if (!count)
        return hd_complain(HD_EXIT_USAGE,
                           "debug needs a program, as in `heddle debug -- ./my-program`");
    const struct hd_backend *backend = only_simulator(device);
    if (!backend)
        return hd_complain(HD_EXIT_USAGE, "debug needs one rtl: or model: device, not `%s`",
                           device);
    char path[PATH_MAX] = "-";
    if (commands_path && !realpath(commands_path, path))
        return hd_complain(EXIT_FAILURE, "cannot read %s: %s", commands_path, strerror(errno));

    char **command = hd_join_words(HD_WORDS("heddle", "run", "--"), arguments);
    /* The RTL's registers and memory are read from the model that checks it. */
    if (command && hd_set(HD_SETTING_DEVICE, device) && choose_code() &&
        (hd_setting_text(HD_RUN_DEBUG_EVENTS) || hd_set(HD_RUN_DEBUG, path)) &&
        (!(backend->settings >> HD_SETTING_LOCKSTEP & 1) || hd_set(HD_SETTING_LOCKSTEP, "1")))
        execv("/proc/self/exe", command);
    free((void *)command);
    return hd_complain(EXIT_FAILURE, "cannot start the program: %s", strerror(errno));
}

HD_SUBCOMMAND(
    debug, .arguments = "-- PROGRAM [ARGUMENT...]", .wraps_a_program = true, .run = debug,
    .purpose = "Stop a kernel at a line or a fault, and see its variables",
    .details = "It stops at the first kernel's start; `help` then lists the commands.\n",
    .options = HD_OPTIONS(HD_DEVICE_OPTION, HD_CHECK_OPTIONS,
                          {"optimize", NULL, "Debug the optimised code, which has fewer variables",
                           .flag = &optimizes},
                          {"commands", "FILE", "Read commands here, not from standard input",
                           .text = &commands_path}));
