#include "host/program/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STANDARD_FILES = 3 };

struct child_file {
    int descriptor;
    char path[sizeof "/dev/fd/2147483647"];
};

struct child {
    posix_spawn_file_actions_t actions;
    char **argv;
    struct child_file *files; /* The standard ones first */
    size_t file_count;
    bool aloud;
};

static struct child_file *add_file(struct child *child, struct hd_bytes contents) {
    int created = memfd_create("heddle", MFD_CLOEXEC);
    if (created < 0)
        return NULL;
    /* The application may have closed its standard files, whose numbers the child needs. */
    int descriptor = fcntl(created, F_DUPFD_CLOEXEC, STANDARD_FILES);
    close(created);
    if (descriptor < 0)
        return NULL;
    int in_child = child->file_count < STANDARD_FILES ? (int)child->file_count : descriptor;
    struct child_file *file = &child->files[child->file_count++];
    file->descriptor = descriptor;
    snprintf(file->path, sizeof file->path, "/dev/fd/%d", descriptor);
    bool ready = hd_write_all(descriptor, contents.data, contents.size) &&
                 lseek(descriptor, 0, SEEK_SET) == 0 &&
                 ((child->aloud && in_child == STDERR_FILENO) ||
                  posix_spawn_file_actions_adddup2(&child->actions, descriptor, in_child) == 0);
    return ready ? file : NULL;
}

static bool prepare(struct child *child, const struct hd_child_argument *arguments, size_t count,
                    struct hd_bytes input) {
    const struct hd_bytes empty = {0};
    child->argv = calloc(count + 1, sizeof *child->argv);
    child->files = calloc(count + STANDARD_FILES, sizeof *child->files);
    if (!child->argv || !child->files || !add_file(child, input) || !add_file(child, empty) ||
        !add_file(child, empty))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct child_file *file = NULL;
        if (!arguments[i].text && !(file = add_file(child, arguments[i].contents)))
            return false;
        child->argv[i] = file ? file->path : (char *)arguments[i].text;
    }
    return true;
}

/* The child starts with no signal blocked or ignored, whatever the application has set. */
static int spawn(const char *program, struct child *child, pid_t *pid) {
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int problem = posix_spawn(pid, program, &child->actions, &attributes, child->argv, environ);
    posix_spawnattr_destroy(&attributes);
    return problem;
}

static bool run(const char *program, struct child *child, struct hd_child_result *result,
                struct hd_error *error) {
    pid_t pid, ended;
    int status, problem = spawn(program, child, &pid);
    if (problem)
        return HD_ERROR(error, "cannot run %s: %s", program, strerror(problem));
    /* Even when it fails with ECHILD, this returns only after the child has ended. */
    while ((ended = waitpid(pid, &status, 0)) < 0 && errno == EINTR) {
    }
    if (!hd_read_all(child->files[STDOUT_FILENO].descriptor, &result->output) ||
        !hd_read_all(child->files[STDERR_FILENO].descriptor, &result->log))
        return HD_ERROR(error, "the output of %s is too large", program);
    if (ended == pid && WIFSIGNALED(status))
        return HD_ERROR(error, "%s was ended by signal %d (%s)", program, WTERMSIG(status),
                        strsignal(WTERMSIG(status)));
    result->status = ended == pid ? WEXITSTATUS(status) : HD_CHILD_STATUS_UNKNOWN;
    return true;
}

static bool run_child(const struct hd_child_argument *arguments, size_t count,
                      struct hd_bytes input, bool aloud, struct hd_child_result *result,
                      struct hd_error *error) {
    const char *program = arguments[0].text;
    *result = (struct hd_child_result){0};
    struct child child = {.aloud = aloud};
    posix_spawn_file_actions_init(&child.actions);
    bool ran =
        prepare(&child, arguments, count, input)
            ? run(program, &child, result, error)
            : HD_ERROR(error, "cannot prepare the files of %s: %s", program, strerror(errno));
    posix_spawn_file_actions_destroy(&child.actions);
    for (size_t i = 0; i < child.file_count; i++)
        close(child.files[i].descriptor);
    free(child.files);
    free((void *)child.argv);
    return ran;
}

bool hd_run_child(const struct hd_child_argument *arguments, size_t count, struct hd_bytes input,
                  struct hd_child_result *result, struct hd_error *error) {
    return run_child(arguments, count, input, false, result, error);
}

bool hd_run_child_aloud(const struct hd_child_argument *arguments, size_t count,
                        struct hd_child_result *result, struct hd_error *error) {
    bool has_stderr = fcntl(STDERR_FILENO, F_GETFD) == 0;
    return run_child(arguments, count, (struct hd_bytes){0}, has_stderr, result, error);
}
