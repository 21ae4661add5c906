/* Test cases. Each prints `ok NAME` or `FAIL NAME: why`, which the runner counts.
 *
 *     static void sums_wrap(void) { CHECK_EQ(add(UINT32_MAX, 1), 0); }
 *     int main(void) { RUN(sums_wrap); return check_finish(); }
 *
 * A case that checks nothing fails. With CHECK_ONLY set, only cases whose names contain it run. */
#ifndef HEDDLE_TESTS_CHECK_H
#define HEDDLE_TESTS_CHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Runs a function as a case named after it. */
#define RUN(function) (check_case("%s", #function) ? function() : (void)0)

/* Each of these returns whether it held. A case goes on after a failure and reports the first. */
#define CHECK(condition) check_that(__FILE__, __LINE__, condition, "%s", #condition)
#define CHECK_THAT(condition, ...) check_that(__FILE__, __LINE__, condition, __VA_ARGS__)
#define CHECK_EQ(got, expected)                                                                    \
    check_equal(__FILE__, __LINE__, #got, (int64_t)(got), (int64_t)(expected))
#define CHECK_ARRAY(got, expected, count)                                                          \
    check_array(__FILE__, __LINE__, #got, got, expected, count, sizeof *(got))
#define CHECK_TEXT(got, expected) check_text(__FILE__, __LINE__, got, expected)
#define CHECK_CONTAINS(text, part) check_contains(__FILE__, __LINE__, text, part)

/* Fails the case and ends the program: for what the rest cannot do without. */
#define REQUIRE(condition, ...)                                                                    \
    ((condition) ? (void)0 : check_fatal(__FILE__, __LINE__, __VA_ARGS__))

/* Ends the current case and starts another. Returns false if CHECK_ONLY leaves it out. */
bool check_case(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Ends the last case. Returns the program's exit status. */
int check_finish(void);

/* Zeroed memory and formatted text that the caller frees. Neither returns NULL. */
void *check_calloc(size_t count, size_t size);
char *check_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

bool check_that(const char *file, int line, bool holds, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
bool check_equal(const char *file, int line, const char *name, int64_t got, int64_t expected);
bool check_array(const char *file, int line, const char *name, const void *got,
                 const void *expected, size_t count, size_t element_size);
bool check_text(const char *file, int line, const char *got, const char *expected);
bool check_contains(const char *file, int line, const char *text, const char *part);
_Noreturn void check_fatal(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
