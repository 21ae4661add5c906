/* `heddle run`. An option that the library acts on only needs a row in the table at the end, which
 * names its variable. */
#include "host/base/settings.h"
#include "host/base/text.h"
#include "host/cli/commands.h"
#include "host/cli/outcome.h"
#include "host/cli/recording.h"
#include "host/driver/device.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_TIMEOUT_SECONDS = 100000000 };

static double timeout_seconds;
static const char *junit_path;
static bool allows_no_kernel;

static bool take_timeout(const char *text) {
    char *end;
    timeout_seconds = strtod(text, &end);
    return (!*end && timeout_seconds >= 0 && timeout_seconds <= MAX_TIMEOUT_SECONDS) ||
           hd_complain(false, "--timeout takes seconds, such as 60 or 0.5, not `%s`", text);
}

/* Makes Heddle the only platform. ocl-icd takes a library in place of its folder of vendors.
 * Khronos's loader finds no folder there, and reads its list of files. Neither then needs
 * heddle.icd, which names the place where the tree was installed. */
static bool select_heddle(void) {
    char *library = hd_format("%s/lib/libheddle.so", hd_prefix());
    bool selected =
        library && access(library, R_OK) == 0 && setenv("OCL_ICD_VENDORS", library, 1) == 0 &&
        setenv("OCL_ICD_FILENAMES", library, 1) == 0 && unsetenv("OCL_ICD_DEFAULT_PLATFORM") == 0;
    if (!selected)
        hd_complain(0, "cannot use %s/lib/libheddle.so: %s", hd_prefix(), strerror(errno));
    free(library);
    return selected;
}

/* Says what went wrong, and returns the exit status. The library has printed the faults. */
static int judge(struct hd_outcome *outcome) {
    size_t launches = 0, faults = 0;
    for (struct hd_entry entry = {0}; hd_next_entry(outcome, &entry);) {
        launches += entry.kind == HD_ENTRY_LAUNCH;
        faults += entry.kind == HD_ENTRY_FAULT;
        outcome->timed_out |= entry.kind == HD_ENTRY_TIMEOUT;
        if (entry.kind == HD_ENTRY_TIMEOUT)
            hd_complain(0, "%s", entry.text);
    }
    int status = outcome->status;
    if (outcome->timed_out) {
        snprintf(outcome->problem, sizeof outcome->problem,
                 "timeout: the program was stopped after %g s", timeout_seconds);
        status = HD_EXIT_TIMEOUT;
    } else if (!status && !launches && !allows_no_kernel) {
        snprintf(outcome->problem, sizeof outcome->problem,
                 "no kernel ran on Heddle; if none should, give --allow-no-kernel");
        status = HD_EXIT_NO_KERNEL;
    }
    if (*outcome->problem)
        hd_complain(0, "%s", outcome->problem);
    if (faults)
        hd_complain(0, "%zu %s failed", faults, faults == 1 ? "launch" : "launches");
    return !status && faults ? HD_EXIT_FAULT : status;
}

static int run(int count, char **arguments) {
    if (!count)
        return hd_complain(HD_EXIT_USAGE,
                           "run needs a program, as in `heddle run -- ./my-program`");
    if (!hd_check_recording())
        return HD_EXIT_USAGE;
    /* Now, so that a bad path costs no run, and a run that is killed leaves no old verdict. */
    if (junit_path && !hd_write_file(junit_path, "", 0))
        return hd_complain(EXIT_FAILURE, "cannot write %s: %s", junit_path, strerror(errno));
    if (!hd_begin_recording() || !hd_find_devices(NULL) || !select_heddle())
        return EXIT_FAILURE;
    struct hd_outcome outcome;
    struct hd_error error;
    uint64_t timeout_ms = (uint64_t)(timeout_seconds * 1000 + 0.999);
    if (!hd_supervise(arguments, timeout_ms, &outcome, &error))
        return hd_complain(EXIT_FAILURE, "%s", error.text);
    int status = judge(&outcome);
    if (!hd_end_recording(arguments) && !status)
        status = EXIT_FAILURE;
    if (junit_path && !hd_write_junit(junit_path, &outcome, &error))
        status = hd_complain(status ? status : EXIT_FAILURE, "%s", error.text);
    free(outcome.journal.data);
    return status;
}

HD_SUBCOMMAND(
    run, .arguments = "-- PROGRAM [ARGUMENT...]", .wraps_a_program = true,
    .purpose = "Run any OpenCL program on Heddle", .run = run,
    .details =
        "The exit status is the program's. If that is 0, it is 3 after a fault, and 4 when no\n"
        "kernel ran. After a timeout it is 124.\n",
    .options = HD_OPTIONS(
        HD_DEVICE_OPTION, HD_CHECK_OPTIONS, HD_RECORDING_OPTIONS,
        {"timeout", "SECONDS", "Stop the program, and show each warp's line", .take = take_timeout},
        {"junit", "FILE", "Write the outcome as JUnit XML", .text = &junit_path},
        {"allow-no-kernel", NULL, "Succeed even if no kernel ran", .flag = &allows_no_kernel}));
