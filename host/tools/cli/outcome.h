/* What came of a program that `heddle run` ran. */
#ifndef HEDDLE_TOOLS_CLI_OUTCOME_H
#define HEDDLE_TOOLS_CLI_OUTCOME_H

#include "host/base/files.h"
#include "host/base/journal.h"

#include <stdio.h>

/* As a shell and timeout(1) have them, after our own. */
enum {
    HD_EXIT_FAULT = 3,
    HD_EXIT_NO_KERNEL,
    HD_EXIT_TIMEOUT = 124,
    HD_EXIT_CANNOT_RUN = 126,
    HD_EXIT_NOT_FOUND,
    HD_EXIT_SIGNAL
};

struct hd_outcome {
    const char *program;
    int status;                      /* The program's, as a shell would give it */
    bool started, timed_out, killed; /* The last by a signal */
    int interruption;                /* A signal that asked `heddle` itself to end, or 0 */
    uint64_t milliseconds;
    struct hd_bytes journal; /* The caller frees it. */
    char problem[200];       /* Why the run failed, other than by a fault; or empty */
};

struct hd_entry {
    enum hd_entry_kind kind;
    const char *kernel, *text;
};

/* Runs a program to its end, or to the timeout if that is not 0. Fails only if the journal does.
 * `started` may be NULL. Afterwards signals no longer end this process, so that it can report. */
bool hd_supervise(char **arguments, uint64_t timeout_ms, void (*started)(const char *program),
                  struct hd_outcome *outcome, struct hd_error *error);

/* Steps through the journal, from a zeroed entry. */
bool hd_next_entry(const struct hd_outcome *outcome, struct hd_entry *entry);

/* The report for an entry of HD_ENTRY_UNFINISHED. */
struct hd_error hd_describe_unfinished(const struct hd_outcome *outcome, const char *kernel);

/* Every file starts with the same HD_JUNIT_SIGNATURE_BYTES. */
enum { HD_JUNIT_SIGNATURE_BYTES = 64 };
bool hd_write_junit(FILE *out, const struct hd_outcome *outcome);

#endif
