/* Runs the program of `heddle run`, passes signals on to it, and ends it at its deadline. */
#include "host/base/clock.h"
#include "host/base/settings.h"
#include "host/tools/cli/commands.h"
#include "host/tools/cli/outcome.h"
#include "host/tools/cli/words.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* How long a kernel has to stop and say where it was, and then the program to end. */
enum { KERNEL_GRACE_MS = 30000, PROGRAM_GRACE_MS = 2000, POLL_MS = 20 };

struct child {
    pid_t pid;
    bool has_own_group, ended;
    int status, interruption;
    sigset_t signals; /* Blocked here, and taken in await_child */
};

static void signal_child(const struct child *child, int number) {
    if (child->has_own_group || !child->ended)
        kill(child->has_own_group ? -child->pid : child->pid, number);
}

static void note_signal(struct child *child, int number) {
    if (number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT)
        child->interruption = number;
}

static void await_child(struct child *child, uint64_t deadline) {
    while (!child->ended && !(child->ended = waitpid(child->pid, &child->status, WNOHANG) != 0)) {
        uint64_t now = hd_whole_ms();
        if (now >= deadline)
            return;
        struct timespec left = {(time_t)((deadline - now) / 1000),
                                (long)((deadline - now) % 1000 * 1000000)};
        siginfo_t sent;
        int number = sigtimedwait(&child->signals, &sent, deadline == UINT64_MAX ? NULL : &left);
        note_signal(child, number);
        /* A terminal signals the whole group, so a child in ours has had it. */
        if (number > 0 && number != SIGCHLD && (child->has_own_group || sent.si_code != SI_KERNEL))
            signal_child(child, number);
    }
}

/* A file without a #! line is for the shell, as it is to execvp. */
static int spawn_script(struct child *child, const posix_spawnattr_t *attributes,
                        char **arguments) {
    char **command = hd_join_words(HD_WORDS("sh", "-c", "exec \"$0\" \"$@\""), arguments);
    if (!command)
        return ENOMEM;
    int problem = posix_spawn(&child->pid, "/bin/sh", NULL, attributes, command, environ);
    free((void *)command);
    return problem;
}

static int spawn(struct child *child, char **arguments) {
    static const int taken[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    static sigset_t before;
    static bool has_spawned;
    sigemptyset(&child->signals);
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++) {
        /* As under nohup */
        struct sigaction action;
        if (taken[i] == SIGCHLD ||
            (sigaction(taken[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN))
            sigaddset(&child->signals, taken[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    /* Ctrl-C also ends the `tee` that reads our messages, and the files are yet to be written. */
    sigset_t blocked = child->signals;
    sigaddset(&blocked, SIGPIPE);
    sigprocmask(SIG_BLOCK, &blocked, has_spawned ? NULL : &before);
    has_spawned = true;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK |
                                              (child->has_own_group ? POSIX_SPAWN_SETPGROUP : 0));
    int problem = posix_spawnp(&child->pid, arguments[0], NULL, &attributes, arguments, environ);
    if (problem == ENOEXEC)
        problem = spawn_script(child, &attributes, arguments);
    posix_spawnattr_destroy(&attributes);
    return problem;
}

static void end_child(struct child *child, int journal) {
    uint64_t limit = hd_whole_ms() + KERNEL_GRACE_MS;
    while (!child->ended && flock(journal, LOCK_EX | LOCK_NB) != 0 && hd_whole_ms() < limit)
        await_child(child, hd_whole_ms() + POLL_MS);
    signal_child(child, SIGTERM);
    await_child(child, hd_whole_ms() + PROGRAM_GRACE_MS);
    signal_child(child, SIGKILL);
    await_child(child, UINT64_MAX);
}

static bool export_journal(int journal, uint64_t deadline) {
    char path[64], number[24];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), journal);
    snprintf(number, sizeof number, "%" PRIu64, deadline);
    return hd_set(HD_RUN_JOURNAL, path) &&
           (deadline == UINT64_MAX || hd_set(HD_RUN_DEADLINE, number));
}

bool hd_supervise(char **arguments, uint64_t timeout_ms, void (*started)(const char *program),
                  struct hd_outcome *outcome, struct hd_error *error) {
    uint64_t start = hd_whole_ms(), deadline = timeout_ms ? start + timeout_ms : UINT64_MAX;
    *outcome = (struct hd_outcome){.program = arguments[0]};
    int journal = memfd_create("heddle-run", MFD_CLOEXEC);
    if (journal < 0 || !export_journal(journal, deadline))
        return HD_ERROR(error, "cannot prepare the run: %s", strerror(errno));
    /* A group of its own lets the timeout end its children too, but cannot read a terminal. */
    struct child child = {.has_own_group = timeout_ms && !isatty(STDIN_FILENO)};
    int problem = spawn(&child, arguments);
    if (problem) {
        outcome->status = problem == ENOENT ? HD_EXIT_NOT_FOUND : HD_EXIT_CANNOT_RUN;
        snprintf(outcome->problem, sizeof outcome->problem, "cannot run `%.120s`: %s", arguments[0],
                 strerror(problem));
    } else {
        outcome->started = true;
        if (started)
            started(arguments[0]);
        await_child(&child, deadline);
        outcome->timed_out = !child.ended;
        if (outcome->timed_out)
            end_child(&child, journal);
        outcome->status = WIFEXITED(child.status) ? WEXITSTATUS(child.status)
                                                  : HD_EXIT_SIGNAL + WTERMSIG(child.status);
        for (int number; (number = sigtimedwait(&child.signals, NULL, &(struct timespec){0})) > 0;)
            note_signal(&child, number);
        outcome->interruption = child.interruption;
        outcome->killed = WIFSIGNALED(child.status);
        if (outcome->killed)
            snprintf(outcome->problem, sizeof outcome->problem,
                     "the program was ended by signal %d (%s)", WTERMSIG(child.status),
                     strsignal(WTERMSIG(child.status)));
    }
    outcome->milliseconds = hd_whole_ms() - start;
    bool read = hd_read_all(journal, &outcome->journal);
    close(journal);
    return read || HD_ERROR(error, "the program had more faults than can be listed");
}

bool hd_next_entry(const struct hd_outcome *outcome, struct hd_entry *entry) {
    const char *start = (const char *)outcome->journal.data, *end = start + outcome->journal.size;
    const char *next = entry->text ? entry->text + strlen(entry->text) + 1 : start;
    if (next >= end)
        return false;
    *entry = (struct hd_entry){*next, next + 1, next + 1 + strlen(next + 1) + 1};
    return entry->text < end;
}

struct hd_error hd_describe_unfinished(const struct hd_outcome *outcome, const char *kernel) {
    struct hd_error report = {0};
    hd_error_format(&report, "unfinished: a launch of kernel %.200s had not ended when ", kernel);
    if (outcome->timed_out || outcome->killed || outcome->interruption)
        hd_error_append(&report, "the program was stopped");
    else
        hd_error_append(&report,
                        "the program exited\n  Call clFinish before exit, in every process, "
                        "and wait for child processes.");
    return report;
}
