/* Paths in arrays of PATH_MAX. One that is too long becomes empty, and so names no file. */
#ifndef HEDDLE_BASE_PATHS_H
#define HEDDLE_BASE_PATHS_H

#include "host/base/error.h"

#include <limits.h>

HD_PRINTF(2) void hd_set_path(char path[PATH_MAX], const char *format, ...);

/* For a path that is opened later, when the working folder may have changed. */
void hd_set_absolute_path(char path[PATH_MAX], const char *given);

#endif
