/* The command's end of records.h. */
#ifndef HEDDLE_TOOLS_PROFILER_READER_H
#define HEDDLE_TOOLS_PROFILER_READER_H

#include "host/driver/launch/launch.h"
#include "host/tools/profiler/counter_names.h"
#include "host/tools/profiler/records.h"

#include <dirent.h>
#include <stdio.h>

struct hd_reader {
    const char *folder;
    FILE *records;
    DIR *files; /* Among them the launches that never ended, which are read last */
    struct hd_counter_names names;
    struct hd_loaded_binary *binaries;

    /* The last record. `launch` has only a binary and a kernel, and a transfer has none. */
    struct hd_record_header header;
    void *payload;
    struct hd_launch launch;
};

bool hd_reader_open(struct hd_reader *reader, const char *folder, struct hd_error *error);
void hd_reader_rewind(struct hd_reader *reader);
void hd_reader_close(struct hd_reader *reader);

/* Ends quietly at a record that a killed program left unfinished. */
bool hd_reader_next(struct hd_reader *reader);

struct hd_steps {
    const struct hd_step *first, *end;
};

/* Those of the last record, which may have none. */
struct hd_steps hd_steps_of(const struct hd_reader *reader);

/* "miss" for stall_miss, and nothing for an instruction that completes. */
const char *hd_stall_name(const struct hd_reader *reader, unsigned counter);

#endif
