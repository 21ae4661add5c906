/* How the layers below the API say what went wrong. */
#ifndef HEDDLE_BASE_ERROR_H
#define HEDDLE_BASE_ERROR_H

#include <stdbool.h>

#define HD_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct hd_error {
    bool quiet; /* The process is exiting, and nobody needs to hear. */
    char text[1024];
};

HD_PRINTF(2) void hd_error_format(struct hd_error *error, const char *format, ...);
HD_PRINTF(2) void hd_error_append(struct hd_error *error, const char *format, ...);

/* For `return HD_ERROR(error, ...)` in a function that returns whether it succeeded. */
#define HD_ERROR(error, ...) (hd_error_format(error, __VA_ARGS__), false)
#define HD_NO_MEMORY(error) HD_ERROR(error, "the host is out of memory")

#endif
