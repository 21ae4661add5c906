#include "tests/unit/compiler/tool.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 16, STREAMS = 3 };

/* One arena, so that cases need not free what they only look at. */
static char *allocate(size_t size) {
    static char arena[64 << 20];
    static size_t used;
    REQUIRE(size < sizeof arena - used, "too much output");
    used += size + 1;
    return arena + used - size - 1;
}

static int descriptor_of(const char *bytes, size_t size) {
    int descriptor = memfd_create("test", 0);
    REQUIRE(pwrite(descriptor, bytes, size, 0) == (ssize_t)size, "cannot write a temporary file");
    return descriptor;
}

const char *file_of(const char *bytes, size_t size) {
    char *path = check_format("/dev/fd/%d", descriptor_of(bytes, size));
    char *kept = memcpy(allocate(strlen(path)), path, strlen(path) + 1);
    free(path);
    return kept;
}

static const char *contents_of(int descriptor, size_t *size) {
    *size = (size_t)lseek(descriptor, 0, SEEK_END);
    char *bytes = allocate(*size);
    REQUIRE(pread(descriptor, bytes, *size, 0) == (ssize_t)*size, "cannot read a temporary file");
    return bytes;
}

struct outcome heddle_cc(const char *input, size_t size, const char *const arguments[]) {
    const char *command[MOST_ARGUMENTS + 1] = {"build/bin/heddle-cc", "--verify", "-o", "-", "-"};
    for (size_t count = 5; *arguments; count++) {
        REQUIRE(count < MOST_ARGUMENTS, "too many arguments");
        command[count] = *arguments++;
    }
    int streams[STREAMS] = {descriptor_of(input, size), descriptor_of("", 0), descriptor_of("", 0)};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t child;
    int status;
    REQUIRE(posix_spawn(&child, command[0], &actions, NULL, (char **)command, environ) == 0 &&
                waitpid(child, &status, 0) == child,
            "cannot run %s", command[0]);
    posix_spawn_file_actions_destroy(&actions);

    struct outcome outcome = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1};
    outcome.log = contents_of(streams[STDERR_FILENO], &outcome.size);
    outcome.output = contents_of(streams[STDOUT_FILENO], &outcome.size);
    for (int i = 0; i < STREAMS; i++)
        close(streams[i]);
    return outcome;
}

const char *plain(const char *assembly) {
    char *result = allocate(strlen(assembly) + 1), *end = result;
    for (const char *line = assembly; *line; line += strcspn(line, "\n"), line += *line != '\0') {
        if (strncmp(line, ".source_line", strlen(".source_line")) == 0)
            continue;
        const char *start = end;
        for (const char *c = line; !strchr("#\n", *c); c++)
            if (*c != ' ' || (end > start && !strchr(" #\n", c[1])))
                *end++ = *c;
        if (end > start)
            *end++ = '\n';
    }
    return result;
}

size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}
