/* Profiles, traces and plots. docs/guide/profiling.md has their formats. */
#ifndef HEDDLE_TOOLS_PROFILER_REPORTS_H
#define HEDDLE_TOOLS_PROFILER_REPORTS_H

#include "host/tools/profiler/json.h"
#include "host/tools/profiler/reader.h"

enum { HD_PROFILE_VERSION = 1 };

cJSON *hd_make_profile(struct hd_reader *reader, char **command, bool cut_short);

/* Returns NULL, and says why, unless the file is a profile. */
cJSON *hd_load_profile(const char *path, struct hd_error *error);

/* Adds `limit` and `verdict` to a kernel of a profile. */
void hd_add_verdict(cJSON *kernel);

bool hd_write_page(FILE *out, const cJSON *profile, struct hd_error *error);

void hd_write_perfetto_trace(FILE *out, struct hd_reader *reader, struct hd_window window);
void hd_write_text_trace(FILE *out, struct hd_reader *reader);

/* Bars of cycles by cause, as SVG. Each member of `bars` is an object of counters, and its key is
 * its label, which has no markup. */
void hd_write_plot(FILE *out, const cJSON *bars);

/* Whether a profile's kind of device has the hardware's timing. Another release's is taken to. */
static inline bool hd_kind_is_timed(const char *kind) {
    const struct hd_backend *backend = hd_backend_of(kind, NULL);
    return !backend || backend->timed;
}

#endif
