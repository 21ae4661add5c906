/* Environment variables that several layers read. */
#ifndef HEDDLE_BASE_SETTINGS_H
#define HEDDLE_BASE_SETTINGS_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static inline bool hd_setting_is(const char *variable, const char *value) {
    const char *actual = getenv(variable);
    return actual && strcmp(actual, value) == 0;
}

static inline bool hd_checking(void) {
    return hd_setting_is("HEDDLE_CHECK", "1");
}

#endif
