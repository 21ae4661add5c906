/* Runs the commands of suite files, a few at a time, and counts the cases that they print. */
#include "tests/support/capture.h"
#include "tests/support/check.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

enum { MAX_JOBS = 64, MAX_SHOWN_LINES = 60 };

static const char usage[] = "usage: run [-j JOBS] [-t SECONDS] [-k TEXT] FILE.suite...\n"
                            "  -j  commands that run at once, from 1 to 64 (2)\n"
                            "  -t  time limit of each command (600)\n"
                            "  -k  run only the commands that contain TEXT\n";

struct job {
    pid_t pid; /* Also its process group; 0 when the slot is free. */
    char *command, *log_path;
    time_t deadline;
    bool timed_out;
};

struct runner {
    struct job jobs[MAX_JOBS];
    long job_limit, seconds, running, passed, failed;
    const char *only;
    char *scratch;
    sigset_t signals, original_mask;
};

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static time_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch(const struct runner *runner) {
    nftw(runner->scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void start(struct runner *runner, const char *command) {
    struct job *job = runner->jobs;
    while (job->pid)
        job++;
    *job = (struct job){
        .command = check_format("%s", command),
        .log_path = check_format("%s/%td.log", runner->scratch, job - runner->jobs),
        .deadline = now() + runner->seconds,
    };
    int log = open(job->log_path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    REQUIRE(log >= 0 && nothing >= 0, "cannot create %s: %s", job->log_path, strerror(errno));
    job->pid = fork();
    REQUIRE(job->pid >= 0, "fork: %s", strerror(errno));
    setpgid(job->pid, 0); /* In both processes, since either may run first. */
    if (job->pid == 0) {
        sigprocmask(SIG_SETMASK, &runner->original_mask, NULL);
        dup2(nothing, STDIN_FILENO);
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    close(log);
    close(nothing);
    runner->running++;
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

static long count_lines(const char *log, const char *prefix) {
    long count = 0;
    for (const char *line = log; *line; line = next_line(line))
        count += starts_with(line, prefix);
    return count;
}

/* Shows every failed case, and the last of the other output. */
static void show_log(const char *log) {
    long left = count_lines(log, "") - count_lines(log, "ok ");
    for (const char *line = log; *line; line = next_line(line))
        if (!starts_with(line, "ok ") && (left-- <= MAX_SHOWN_LINES || starts_with(line, "FAIL ")))
            printf("    %.*s\n", (int)strcspn(line, "\n"), line);
}

/* A failure that the command's own cases do not account for, or NULL. The caller frees it. */
static char *bad_ending(const struct job *job, int status, long passed, long failed) {
    if (job->timed_out)
        return check_format("ran out of time");
    if (WIFSIGNALED(status))
        return check_format("was killed by signal %d", WTERMSIG(status));
    if (WEXITSTATUS(status) != 0 && (!failed || WEXITSTATUS(status) >= 128))
        return check_format("ended with status %d", WEXITSTATUS(status));
    return passed + failed ? NULL : check_format("printed no cases");
}

static void report(struct runner *runner, struct job *job, int status, const struct rusage *used) {
    char *log = read_text_file(job->log_path);
    long passed = count_lines(log, "ok "), failed = count_lines(log, "FAIL ");
    char *ending = bad_ending(job, status, passed, failed);
    failed += ending != NULL;
    double seconds = (double)(used->ru_utime.tv_sec + used->ru_stime.tv_sec) +
                     (double)(used->ru_utime.tv_usec + used->ru_stime.tv_usec) / 1e6;
    printf("%-4s %4ld cases %6.1f s  %s\n", failed ? "FAIL" : "ok", passed + failed, seconds,
           job->command);
    if (failed) {
        const char *vendors = getenv("OCL_ICD_VENDORS");
        show_log(log);
        if (ending)
            printf("    the command %s\n", ending);
        printf("    rerun: %s%s%s%s\n", vendors ? "export OCL_ICD_VENDORS='" : "",
               vendors ? vendors : "", vendors ? "'; " : "", job->command);
    }
    fflush(stdout);
    runner->passed += passed;
    runner->failed += failed;
    free(ending);
    free(log);
}

static void reap_or_expire(struct runner *runner, struct job *job) {
    int status;
    struct rusage used;
    if (wait4(job->pid, &status, WNOHANG, &used) == job->pid) {
        report(runner, job, status, &used);
        free(job->command);
        free(job->log_path);
        job->pid = 0;
        runner->running--;
    } else if (now() > job->deadline) {
        job->timed_out = true;
        kill(-job->pid, SIGKILL);
    }
}

static void wait_until_at_most(struct runner *runner, long running) {
    while (runner->running > running) {
        int received = sigtimedwait(&runner->signals, NULL, &(struct timespec){.tv_sec = 1});
        bool interrupted = received > 0 && received != SIGCHLD;
        for (struct job *job = runner->jobs; job < runner->jobs + MAX_JOBS; job++) {
            if (job->pid && interrupted)
                kill(-job->pid, SIGKILL);
            else if (job->pid)
                reap_or_expire(runner, job);
        }
        if (interrupted) {
            remove_scratch(runner);
            exit(128 + received);
        }
    }
}

static void run_suite(struct runner *runner, const char *path) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char *text = read_text_file(path);
    char *rest = text + (starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0);
    while (rest) {
        const char *command = strsep(&rest, "\r\n");
        command += strspn(command, " \t");
        if (*command && *command != '#' && strstr(command, runner->only)) {
            wait_until_at_most(runner, runner->job_limit - 1);
            start(runner, command);
        }
    }
    free(text);
}

/* Keeps the tests away from the user's caches and settings. */
static void isolate(struct runner *runner) {
    const char *temporary = getenv("TMPDIR");
    runner->scratch = check_format("%s/heddle-tests-XXXXXX", temporary ? temporary : "/tmp");
    REQUIRE(mkdtemp(runner->scratch), "cannot create %s: %s", runner->scratch, strerror(errno));
    for (char **entry = environ; *entry;) {
        if (starts_with(*entry, "HEDDLE_") && strchr(*entry, '=')) {
            char *name = check_format("%.*s", (int)strcspn(*entry, "="), *entry);
            unsetenv(name);
            free(name);
            entry = environ;
        } else {
            entry++;
        }
    }
    char *cache = check_format("%s/cache", runner->scratch);
    setenv("HEDDLE_CACHE_DIR", cache, 1);
    free(cache);
}

static bool parse_number(const char *text, long limit, long *number) {
    char *end;
    *number = strtol(text, &end, 10);
    return !*end && *number >= 1 && *number <= limit;
}

int main(int argc, char **argv) {
    struct runner runner = {.job_limit = 2, .seconds = 600, .only = ""};
    bool valid = true;
    for (int option; valid && (option = getopt(argc, argv, "j:t:k:")) != -1;) {
        if (option == 'k')
            runner.only = optarg;
        else if (option == 'j')
            valid = parse_number(optarg, MAX_JOBS, &runner.job_limit);
        else
            valid = option == 't' && parse_number(optarg, INT32_MAX, &runner.seconds);
    }
    if (!valid || optind == argc) {
        fputs(usage, stderr);
        return 2;
    }
    for (int i = optind; i < argc; i++)
        REQUIRE(access(argv[i], R_OK) == 0, "cannot read %s: %s", argv[i], strerror(errno));

    static const int awaited[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    sigemptyset(&runner.signals);
    for (size_t i = 0; i < COUNT_OF(awaited); i++)
        sigaddset(&runner.signals, awaited[i]);
    sigprocmask(SIG_BLOCK, &runner.signals, &runner.original_mask);

    isolate(&runner);
    for (int i = optind; i < argc; i++)
        run_suite(&runner, argv[i]);
    wait_until_at_most(&runner, 0);
    remove_scratch(&runner);
    free(runner.scratch);
    printf("%ld passed, %ld failed\n", runner.passed, runner.failed);
    return runner.failed || !runner.passed ? EXIT_FAILURE : EXIT_SUCCESS;
}
