#include "tests/support/check.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    char name[256];
    bool open, checked, failed;
} current;
static bool any_failed;

/* A copy of the first stdout, so that a verdict is seen while stdout is captured. */
static int verdicts = STDOUT_FILENO;

__attribute__((constructor)) static void keep_stdout(void) {
    verdicts = dup(STDOUT_FILENO);
}

static void fail(const char *file, int line, const char *format, va_list arguments) {
    if (current.failed)
        return;
    current.failed = any_failed = true;
    char why[8192];
    vsnprintf(why, sizeof why, format, arguments);
    fflush(stdout);
    dprintf(verdicts, "FAIL %s: %s (%s:%d)\n", current.open ? current.name : "setup", why, file,
            line);
}

static void end_case(void) {
    if (current.open && CHECK_THAT(current.checked, "the case checked nothing") &&
        !current.failed) {
        fflush(stdout);
        dprintf(verdicts, "ok %s\n", current.name);
    }
    memset(&current, 0, sizeof current);
}

bool check_case(const char *format, ...) {
    end_case();
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(current.name, sizeof current.name, format, arguments);
    va_end(arguments);
    const char *only = getenv("CHECK_ONLY");
    current.open = !only || strstr(current.name, only);
    return current.open;
}

int check_finish(void) {
    end_case();
    return any_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

void *check_calloc(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    REQUIRE(memory, "no memory for %zu elements of %zu bytes", count, size);
    return memory;
}

char *check_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    REQUIRE(length >= 0, "no memory for text");
    return text;
}

bool check_that(const char *file, int line, bool holds, const char *format, ...) {
    current.checked = true;
    if (!holds) {
        va_list arguments;
        va_start(arguments, format);
        fail(file, line, format, arguments);
        va_end(arguments);
    }
    return holds;
}

bool check_equal(const char *file, int line, const char *name, int64_t got, int64_t expected) {
    return check_that(file, line, got == expected,
                      "%s is %" PRId64 " (%#" PRIx64 "), expected %" PRId64 " (%#" PRIx64 ")", name,
                      got, (uint64_t)got, expected, (uint64_t)expected);
}

/* The element's first bytes, as a little-endian number. */
static uint64_t leading_bytes(const char *element, size_t size) {
    uint64_t value = 0;
    memcpy(&value, element, size < sizeof value ? size : sizeof value);
    return value;
}

bool check_array(const char *file, int line, const char *name, const void *got,
                 const void *expected, size_t count, size_t element_size) {
    size_t wrong = 0, first = 0;
    for (size_t at = 0; at < count * element_size; at += element_size)
        if (memcmp((const char *)got + at, (const char *)expected + at, element_size) != 0 &&
            wrong++ == 0)
            first = at;
    if (!wrong)
        return check_that(file, line, count > 0, "%s is empty", name);
    return check_that(file, line, false,
                      "%s[%zu] is %#" PRIx64 ", expected %#" PRIx64 "; %zu of %zu differ", name,
                      first / element_size, leading_bytes((const char *)got + first, element_size),
                      leading_bytes((const char *)expected + first, element_size), wrong, count);
}

bool check_text(const char *file, int line, const char *got, const char *expected) {
    size_t same = 0, row = 0, row_number = 1;
    for (; got[same] && got[same] == expected[same]; same++)
        if (got[same] == '\n') {
            row = same + 1;
            row_number++;
        }
    return check_that(file, line, got[same] == expected[same],
                      "line %zu is \"%.*s\", expected \"%.*s\"; %zu bytes, expected %zu",
                      row_number, (int)strcspn(got + row, "\n"), got + row,
                      (int)strcspn(expected + row, "\n"), expected + row, strlen(got),
                      strlen(expected));
}

bool check_contains(const char *file, int line, const char *text, const char *part) {
    return check_that(file, line, strstr(text, part), "\"%s\" is missing from \"%s\"", part, text);
}

void check_fatal(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    current.failed = false; /* The reason for ending is shown even after another failure. */
    fail(file, line, format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}
