/* The command's end of records.h, and what its reports share. */
#ifndef HEDDLE_PROFILE_READER_H
#define HEDDLE_PROFILE_READER_H

#include "host/driver/launch.h"
#include "host/profile/records.h"

#include <cjson/cJSON.h>
#include <stdio.h>

/* From hw/machine.ini as it is now, so that a new counter needs no new command. A counter that it
 * does not name has an empty name. */
struct hd_counter_names {
    char name[HD_MAX_COUNTERS][40], meaning[HD_MAX_COUNTERS][200];
};

bool hd_read_counter_names(struct hd_counter_names *names, struct hd_error *error);

/* Whether the counter is one of those that share out a launch's cycles. */
bool hd_counts_cycles(const char *name);

struct hd_reader {
    const char *folder;
    FILE *file;
    struct hd_counter_names names;
    struct hd_loaded_binary *binaries;

    /* The last record. `launch` has only a binary and a kernel, and a transfer has none. */
    struct hd_record_header header;
    void *payload;
    struct hd_launch launch;
};

bool hd_reader_open(struct hd_reader *reader, const char *folder, struct hd_error *error);
void hd_reader_close(struct hd_reader *reader);

/* Ends quietly at a record that a killed program left unfinished. */
bool hd_reader_next(struct hd_reader *reader);

/* A JSON string, in which bytes that are not UTF-8 have become U+FFFD. */
cJSON *hd_json_text(const char *text, size_t size);
void hd_json_add_text(cJSON *object, const char *key, const char *text);

/* A member that is a number, or 0. */
double hd_json_number(const cJSON *object, const char *key);
void hd_json_add_to(cJSON *object, const char *key, double amount);

/* Returns NULL, and says why, unless the file is a profile. */
cJSON *hd_load_profile(const char *path, struct hd_error *error);

/* ---- Reports. docs/profiling.md has their formats. ---- */

enum { HD_PROFILE_VERSION = 1 };

cJSON *hd_make_profile(struct hd_reader *reader, char **command);

/* Adds `limit` and `verdict` to a kernel of a profile. */
void hd_add_verdict(cJSON *kernel);

bool hd_write_page(FILE *out, const cJSON *profile, struct hd_error *error);

void hd_write_perfetto_trace(FILE *out, struct hd_reader *reader, struct hd_window window);
void hd_write_text_trace(FILE *out, struct hd_reader *reader);

/* Bars of cycles by cause, as SVG. Each member of `bars` is an object of counters, and its key is
 * its label, which has no markup. */
void hd_write_plot(FILE *out, const cJSON *bars);

#endif
