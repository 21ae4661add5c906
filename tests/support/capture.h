/* Collects what the process writes to a file descriptor, such as a kernel's printf, and reads and
 * writes whole files. A failure ends the program with a failed case. */
#ifndef HEDDLE_TESTS_CAPTURE_H
#define HEDDLE_TESTS_CAPTURE_H

#include <stdio.h>
#include <unistd.h>

struct capture {
    int descriptor, original;
    FILE *file;
};

/* Diverts a descriptor: STDOUT_FILENO or STDERR_FILENO. */
struct capture capture_begin(int descriptor);

/* Restores the descriptor and returns what it received. The caller frees the text. */
char *capture_end(struct capture capture);

/* The caller frees the text. */
char *read_text_file(const char *path);
void write_text_file(const char *path, const char *text);

#endif
