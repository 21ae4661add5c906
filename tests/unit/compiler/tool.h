/* Runs heddle-cc, with its checks of its own work turned on. */
#ifndef HEDDLE_TESTS_COMPILER_TOOL_H
#define HEDDLE_TESTS_COMPILER_TOOL_H

#include "tests/support/check.h"

/* `output` and `log` end with a zero byte. They last until the program ends. */
struct outcome {
    int status;
    const char *output, *log;
    size_t size;
};

/* The arguments follow the input, which is read as `-`. */
#define HEDDLE_CC(text, ...) heddle_cc(text, __builtin_strlen(text), ARGUMENTS(__VA_ARGS__))
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})
struct outcome heddle_cc(const char *input, size_t size, const char *const arguments[]);

/* A path from which heddle-cc can read these bytes. */
const char *file_of(const char *bytes, size_t size);

/* Assembly without its line table and comments, with single spaces and no indentation. */
const char *plain(const char *assembly);

size_t occurrences(const char *text, const char *part);

#endif
