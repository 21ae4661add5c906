/* Runs a program to its end. It reads and writes files in memory and no pipes, so it can neither
 * block the caller nor raise SIGPIPE in it. It ends when the caller's process does, even by
 * SIGKILL. */
#ifndef HEDDLE_BASE_CHILD_H
#define HEDDLE_BASE_CHILD_H

#include "host/base/files.h"

/* One command-line argument: text, or else a file with these contents. */
struct hd_child_argument {
    const char *text;
    struct hd_bytes contents;
};

/* The exit status when the application ignores SIGCHLD, or has reaped the child itself. */
enum { HD_CHILD_STATUS_UNKNOWN = -1 };

/* The caller frees the bytes, even after a failure. */
struct hd_child_result {
    int status;
    struct hd_bytes output, log;
};

/* The first argument is the program's path. Fails if it could not start, or was killed. */
bool hd_run_child(const struct hd_child_argument *arguments, size_t count, struct hd_bytes input,
                  struct hd_child_result *result, struct hd_error *error);

/* The same for a script: it has no input, writes to the caller's stderr in place of the log, and
 * the programs that it starts end with it. */
bool hd_run_child_aloud(const struct hd_child_argument *arguments, size_t count,
                        struct hd_child_result *result, struct hd_error *error);

#endif
