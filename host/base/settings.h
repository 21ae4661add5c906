/* The environment. settings.c has the table of HEDDLE_ variables, and alone reads any variable.
 *
 * A program may change them as it runs, so nothing is remembered. No device is found and no launch
 * starts unless hd_validate_settings passes. */
#ifndef HEDDLE_BASE_SETTINGS_H
#define HEDDLE_BASE_SETTINGS_H

#include "host/base/error.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum hd_setting {
    HD_SETTING_DEVICE,
    HD_SETTING_WATCHDOG_MS,
    HD_SETTING_CACHE_DIR,
    HD_SETTING_CHECK,
    HD_SETTING_EXPLAIN,
    HD_SETTING_RACES,
    HD_SETTING_RESHAPE,
    HD_SETTING_FP64,
    HD_SETTING_SHUFFLE,
    HD_SETTING_LOCKSTEP,
    HD_SETTING_STRESS,
    HD_SETTING_SOURCE_DIR,
    HD_SETTING_ETHERNET,
    HD_SETTING_ESTIMATE,

    /* From the `heddle` command to the library in the programs below it. */
    HD_RUN_JOURNAL,         /* The journal's path */
    HD_RUN_DEADLINE,        /* As hd_whole_ms counts */
    HD_RUN_RECORDS,         /* The folder of a profile's records */
    HD_RUN_WINDOW,          /* FIRST:END */
    HD_RUN_TRACE,           /* Set if steps are wanted */
    HD_RUN_WAVE,            /* The FST file */
    HD_RUN_DEBUG,           /* The debugger's file of commands, or - */
    HD_RUN_DEBUG_EVENTS,    /* Under `heddle dap`, the pipe to it */
    HD_RUN_DEBUG_OPTIMIZED, /* Set if the debugger is to see optimised code */
    HD_RUN_NOTED,           /* Set once hd_note_idle_settings has spoken */
    HD_SETTING_COUNT
};

/* Refuses a value that is not understood, and a name that is a slip for one of ours. */
bool hd_validate_settings(struct hd_error *error);

/* Says on stderr which variables have no effect on any device. */
void hd_note_idle_settings(void);

const char *hd_setting_name(enum hd_setting setting);
bool hd_set(enum hd_setting setting, const char *value);

/* As it stands in the environment; NULL if it is unset or blank. */
const char *hd_setting_text(enum hd_setting setting);
bool hd_setting_is_on(enum hd_setting setting);
/* 0 if it is unset or off. */
double hd_setting_number(enum hd_setting setting);
/* Without blanks around it, and with `~/` expanded; NULL if it is unset. The caller frees it. */
char *hd_setting_path(enum hd_setting setting);
/* The same for a setting that is either a switch or a name; NULL unless it is a name. */
char *hd_setting_choice(enum hd_setting setting);

/* NULL if the cache is off. The caller frees it. */
char *hd_cache_folder(void);

/* TMPDIR if that is an absolute path, else /tmp. */
const char *hd_temporary_folder(void);

/* Whether a variable tells OpenCL's loader where the drivers are. */
bool hd_loader_is_redirected(void);

static inline bool hd_checking(void) {
    return hd_setting_is_on(HD_SETTING_CHECK);
}

static inline bool hd_explaining(void) {
    return hd_checking() || hd_setting_is_on(HD_SETTING_EXPLAIN);
}

static inline bool hd_finding_races(void) {
    return hd_setting_is_on(HD_SETTING_RACES);
}

#endif
