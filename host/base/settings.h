/* Environment variables that several layers read. */
#ifndef HEDDLE_BASE_SETTINGS_H
#define HEDDLE_BASE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static inline bool hd_setting_is(const char *variable, const char *value) {
    const char *actual = getenv(variable);
    return actual && strcmp(actual, value) == 0;
}

static inline bool hd_checking(void) {
    return hd_setting_is("HEDDLE_CHECK", "1");
}

#define HD_EXPLAIN_VARIABLE "HEDDLE_EXPLAIN"

static inline bool hd_explaining(void) {
    return hd_checking() || hd_setting_is(HD_EXPLAIN_VARIABLE, "1");
}

static inline bool hd_finding_races(void) {
    return !hd_setting_is("HEDDLE_RACES", "0");
}

/* Decimal digits and nothing else, below 2^32. */
static inline bool hd_parse_count(const char *text, uint32_t *count) {
    unsigned long long value = strtoull(text, NULL, 10);
    *count = (uint32_t)value;
    return *text && !text[strspn(text, "0123456789")] && value <= UINT32_MAX;
}

#endif
