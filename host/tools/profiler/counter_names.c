#include "host/tools/profiler/counter_names.h"

#include "host/backend/simulator/rtl_builder.h"
#include "host/base/text.h"

#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int take_counter(void *context, const char *section, const char *key, const char *value) {
    struct hd_counter_names *names = context;
    char *meaning;
    unsigned long number = strtoul(value, &meaning, 0);
    if (strcmp(section, "counter") == 0 && number < HD_MAX_COUNTERS) {
        snprintf(names->name[number], sizeof *names->name, "%s", key);
        snprintf(names->meaning[number], sizeof *names->meaning, "%s",
                 meaning + strspn(meaning, ", "));
    }
    return true;
}

bool hd_read_counter_names(struct hd_counter_names *names, struct hd_error *error) {
    char *source = hd_source_folder(),
         *path = source ? hd_format("%s/hw/machine.ini", source) : NULL;
    memset(names, 0, sizeof *names);
    bool read = path && ini_parse(path, take_counter, names) == 0;
    if (!read)
        hd_error_format(error, "cannot read the counters' names from %s", path ? path : "a file");
    free(path);
    free(source);
    return read;
}

bool hd_counts_cycles(const char *name) {
    return strcmp(name, "instructions") == 0 || strncmp(name, "stall_", strlen("stall_")) == 0;
}
