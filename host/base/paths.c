#include "host/base/paths.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void hd_set_path(char path[PATH_MAX], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(path, PATH_MAX, format, arguments) >= PATH_MAX)
        *path = '\0';
    va_end(arguments);
}

void hd_set_absolute_path(char path[PATH_MAX], const char *given) {
    char folder[PATH_MAX];
    if (*given != '/' && getcwd(folder, sizeof folder))
        hd_set_path(path, "%s/%s", folder, given);
    else
        hd_set_path(path, "%s", given);
}
