#include "host/base/files.h"
#include "host/cli/commands.h"
#include "host/driver/device.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* As a shell has them. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* Makes Heddle the only platform, for Debian's loader and for Khronos's. */
static bool select_heddle(void) {
    char *vendors = hd_format("%s/etc/OpenCL/vendors/", hd_prefix());
    bool selected = vendors && access(vendors, R_OK) == 0 &&
                    setenv("OCL_ICD_VENDORS", vendors, 1) == 0 &&
                    unsetenv("OCL_ICD_FILENAMES") == 0;
    if (!selected)
        fprintf(stderr, "heddle: cannot use %s/etc/OpenCL/vendors: %s\n", hd_prefix(),
                strerror(errno));
    free(vendors);
    return selected;
}

static int run(int count, char **arguments) {
    if (!count) {
        fputs("heddle: run needs a program, as in `heddle run -- clinfo`\n", stderr);
        return HD_EXIT_USAGE;
    }
    if (!hd_find_devices(NULL) || !select_heddle())
        return EXIT_FAILURE;
    execvp(arguments[0], arguments);
    int problem = errno;
    fprintf(stderr, "heddle: cannot run `%s`: %s\n", arguments[0], strerror(problem));
    return problem == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

HD_SUBCOMMAND(run, .arguments = "-- PROGRAM [ARGUMENT...]", .wraps_a_program = true,
              .purpose = "Run any OpenCL program on Heddle",
              .options = HD_OPTIONS(HD_DEVICE_OPTION), .run = run);
