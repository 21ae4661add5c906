/* The counters' names come from hw/machine.ini as it is now, so a new one needs no new command. */
#ifndef HEDDLE_TOOLS_PROFILER_COUNTER_NAMES_H
#define HEDDLE_TOOLS_PROFILER_COUNTER_NAMES_H

#include "host/base/error.h"
#include "hw/abi/counters.h"

/* A counter that it does not name has an empty name. */
struct hd_counter_names {
    char name[HD_MAX_COUNTERS][40], meaning[HD_MAX_COUNTERS][200];
};

bool hd_read_counter_names(struct hd_counter_names *names, struct hd_error *error);

/* Whether the counter is one of those that share out a launch's cycles. */
bool hd_counts_cycles(const char *name);

#endif
