#include "host/base/files.h"
#include "host/base/settings.h"
#include "host/tools/cli/commands.h"
#include "host/tools/cli/list.h"
#include "host/tools/cli/loader.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void diagnose(const char *name, const struct hd_device *device, const struct hd_error *error,
                     void *context) {
    (void)context;
    if (error)
        printf("%s: %s\n", name, error->text);
    else
        hd_print_device(name, device);
}

/* Neither of these stops a board from working. */
static void diagnose_host(void) {
    struct hd_error error = {0};
    if (!hd_find_loader(&error))
        printf("note: %s\n", error.text);
    if (!hd_loader_is_redirected() && access("/etc/OpenCL/vendors/heddle.icd", R_OK) != 0)
        printf("note: OpenCL programs find Heddle only under `heddle run`\n"
               "  To change that, copy %s/etc/OpenCL/vendors/heddle.icd to /etc/OpenCL/vendors.\n",
               hd_prefix());
}

static int doctor(int count, char **arguments) {
    (void)count, (void)arguments;
    bool healthy = hd_visit_devices(hd_named_devices("usb"), diagnose, NULL);
    diagnose_host();
    if (healthy)
        puts("Every device answers. `heddle selftest` tests more.");
    return healthy ? EXIT_SUCCESS : EXIT_FAILURE;
}

HD_SUBCOMMAND(doctor, .purpose = "Say why a board cannot be used, and what to do about it",
              .details = HD_BOARDS_BY_DEFAULT, .options = HD_OPTIONS(HD_DEVICE_OPTION),
              .run = doctor);
