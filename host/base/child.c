#include "host/base/child.h"

#include "host/base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STANDARD_FILES = 3, CANNOT_START = 127 };

/* Only a direct child is signalled when its parent ends. This shell passes that on to its whole
 * process group, so it reaches the tools that a script has started. A tool that was just being
 * forked misses the signal, so the group is killed once the script has had time to tidy up. */
static const char *const group_leader[] = {
    "/bin/sh", "-c", "trap 'trap : TERM; kill 0; sleep 2; kill -KILL 0' TERM; \"$@\" & wait $!",
    "heddle"};

struct child_file {
    int descriptor;
    char path[sizeof "/dev/fd/2147483647"];
};

struct child {
    char **argv;
    struct child_file *files; /* The standard ones first */
    size_t file_count;
    bool is_script, aloud;
    /* Why the program did not start. The page is shared, since under ThreadSanitizer and Valgrind
     * vfork is a fork. */
    int *problem;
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
    struct child_file *file = &child->files[child->file_count++];
    file->descriptor = descriptor;
    snprintf(file->path, sizeof file->path, "/dev/fd/%d", descriptor);
    bool ready = hd_write_all(descriptor, contents.data, contents.size) &&
                 lseek(descriptor, 0, SEEK_SET) == 0;
    return ready ? file : NULL;
}

static bool prepare(struct child *child, const struct hd_child_argument *arguments, size_t count,
                    struct hd_bytes input) {
    const struct hd_bytes empty = {0};
    size_t first = child->is_script ? HD_COUNT(group_leader) : 0;
    child->argv = calloc(first + count + 1, sizeof *child->argv);
    child->files = calloc(count + STANDARD_FILES, sizeof *child->files);
    child->problem = mmap(NULL, sizeof *child->problem, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!child->argv || !child->files || child->problem == MAP_FAILED || !add_file(child, input) ||
        !add_file(child, empty) || !add_file(child, empty))
        return false;
    memcpy((void *)child->argv, (const void *)group_leader, first * sizeof *child->argv);
    for (size_t i = 0; i < count; i++) {
        struct child_file *file = NULL;
        if (!arguments[i].text && !(file = add_file(child, arguments[i].contents)))
            return false;
        child->argv[first + i] = file ? file->path : (char *)arguments[i].text;
    }
    return true;
}

/* Runs in the new process, which shares the host's memory until it executes its program. It starts
 * with no signal blocked or ignored, whatever the application has set. Returns only on failure. */
static void become_child(const struct child *child, pid_t host) {
    for (int number = 1; number < NSIG; number++)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (child->is_script) {
        setpgid(0, 0);
        /* It is now in the terminal's background, from where it still reports its progress. */
        sigaction(SIGTTOU, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    }
    /* The signal comes when the starting thread ends. That thread waits for the child, so it can
     * end first only with the whole host. A script gets the chance to remove its files. */
    prctl(PR_SET_PDEATHSIG, child->is_script ? SIGTERM : SIGKILL);
    if (getppid() != host)
        return;
    for (size_t i = 0; i < child->file_count; i++) {
        int descriptor = child->files[i].descriptor;
        if (i == STDERR_FILENO && child->aloud)
            continue;
        if ((i < STANDARD_FILES ? dup2(descriptor, (int)i) : fcntl(descriptor, F_SETFD, 0)) < 0)
            return;
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execv(child->argv[0], child->argv);
}

/* posix_spawn cannot tie a child's life to the host's, and fork would copy the host's page tables.
 */
static pid_t spawn(const struct child *child) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t host = getpid();
    // NOLINTBEGIN(*vfork,*Vfork,*unsafe-functions): the child makes only system calls.
    pid_t started = vfork();
    if (started == 0) {
        become_child(child, host);
        *child->problem = errno;
        _exit(CANNOT_START);
    }
    // NOLINTEND(*vfork,*Vfork,*unsafe-functions)
    if (started < 0)
        *child->problem = errno;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static bool run(const char *program, struct child *child, struct hd_child_result *result,
                struct hd_error *error) {
    pid_t pid = spawn(child), ended = -1;
    int status = 0;
    /* Even when it fails with ECHILD, this returns only after the child has ended. */
    while (pid > 0 && (ended = waitpid(pid, &status, 0)) < 0 && errno == EINTR) {
    }
    if (*child->problem)
        return HD_ERROR(error, "cannot run %s: %s", program, strerror(*child->problem));
    if (!hd_read_all(child->files[STDOUT_FILENO].descriptor, &result->output) ||
        !hd_read_all(child->files[STDERR_FILENO].descriptor, &result->log))
        return HD_ERROR(error, "the output of %s is too large", program);
    if (ended == pid && WIFSIGNALED(status))
        return HD_ERROR(error, "%s was ended by signal %d (%s)", program, WTERMSIG(status),
                        strsignal(WTERMSIG(status)));
    result->status = ended == pid ? WEXITSTATUS(status) : HD_CHILD_STATUS_UNKNOWN;
    return true;
}

static bool run_child(struct child child, const struct hd_child_argument *arguments, size_t count,
                      struct hd_bytes input, struct hd_child_result *result,
                      struct hd_error *error) {
    const char *program = arguments[0].text;
    *result = (struct hd_child_result){0};
    bool ran =
        prepare(&child, arguments, count, input)
            ? run(program, &child, result, error)
            : HD_ERROR(error, "cannot prepare the files of %s: %s", program, strerror(errno));
    for (size_t i = 0; i < child.file_count; i++)
        close(child.files[i].descriptor);
    if (child.problem != MAP_FAILED)
        munmap(child.problem, sizeof *child.problem);
    free(child.files);
    free((void *)child.argv);
    return ran;
}

bool hd_run_child(const struct hd_child_argument *arguments, size_t count, struct hd_bytes input,
                  struct hd_child_result *result, struct hd_error *error) {
    return run_child((struct child){0}, arguments, count, input, result, error);
}

bool hd_run_child_aloud(const struct hd_child_argument *arguments, size_t count,
                        struct hd_child_result *result, struct hd_error *error) {
    struct child child = {.is_script = true, .aloud = fcntl(STDERR_FILENO, F_GETFD) == 0};
    return run_child(child, arguments, count, (struct hd_bytes){0}, result, error);
}
