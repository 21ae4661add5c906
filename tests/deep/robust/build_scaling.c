/* Not a test: prints how heddle-cc's processor time grows with ten times the source. Its arguments
 * are passed on. */
#include "tests/deep/robust/repeat.h"
#include "tests/support/check.h"

#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *name;
    unsigned count;
    const char *pattern;
} shapes[] = {
    {"stores", 300, KERNEL_HEAD "`o[@ + 2] = o[@ + 3] * x + @;\n`}"},
    {"branches", 300, KERNEL_HEAD "`if (o[@] > x) o[@'] = x + @;\n`}"},
    {"else if", 1000, KERNEL_HEAD "`if (x == 7 * @) o[1] = o[@ % 9] * @; else\n`;}"},
    {"cases", 300, KERNEL_HEAD "switch (x) {`case 3 * @: o[@ % 7] = o[@] + @; break;\n`}}"},
    {"loops", 100, KERNEL_HEAD "`for (uint i = 0; i < x; i++) o[i + @] += i;\n`}"},
    {"variables", 300, KERNEL_HEAD "`uint v@ = o[@] * x;\n` barrier(0); `o[@] = v@;\n`}"},
    {"printf calls", 300, KERNEL_HEAD "`printf(\"@ %d\", x + @);\n`}"},
    {"functions", 300,
     "`uint f@(uint x, global uint *o) { return o[x] * @ + 1; }\n`" KERNEL_HEAD
     "`x = f@(x, o);\n` *o = x; }"},
    {"call tree depth", 20,
     "void f0(global uint *o) { o[o[0] & 1] += 3; }\n"
     "`void f@'(global uint *o) { f@(o); if (o[1] == 77) f@(o + 1); }\n`" KERNEL_HEAD "f$(o); }"},
    {"kernels", 100, "`kernel void k@(global uint *o) { o[0] = o[1] * @; }\n`"},
    {"table entries", 20000, "constant uint t[] = {`@,`};" KERNEL_HEAD "*o = t[x]; }"},
};

/* Returns NAN if the build fails. */
static double seconds_to_build(const char *pattern, unsigned count, char **command) {
    char *source = repeated(pattern, count);
    int file = memfd_create("source", 0), status = 0;
    REQUIRE(pwrite(file, source, strlen(source), 0) > 0, "cannot write the source");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, file, STDIN_FILENO);
    pid_t child;
    struct rusage used = {0};
    REQUIRE(posix_spawn(&child, command[0], &actions, NULL, command, environ) == 0 &&
                wait4(child, &status, 0, &used) == child,
            "cannot run %s", command[0]);
    posix_spawn_file_actions_destroy(&actions);
    close(file);
    free(source);
    return status ? NAN
                  : (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                        (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

int main(int argc, char **argv) {
    char *command[32] = {"build/bin/heddle-cc", "-", "-o", "/dev/null"};
    REQUIRE(argc < 28, "too many arguments");
    memcpy((void *)(command + 4), (void *)(argv + 1), (size_t)argc * sizeof *argv);
    printf("\n%-16s %6s %8s %8s %6s\n", "shape", "n", "n (s)", "10 n (s)", "ratio");
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        double small = seconds_to_build(shapes[i].pattern, shapes[i].count, command);
        double large = seconds_to_build(shapes[i].pattern, 10 * shapes[i].count, command);
        printf("%-16s %6u %8.2f %8.2f %6.1f\n", shapes[i].name, shapes[i].count, small, large,
               large / small);
    }
    return 0;
}
