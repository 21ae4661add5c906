/* Shares out the cycles of one launch among its instructions and warps. */
#ifndef HEDDLE_TOOLS_PROFILER_TALLY_H
#define HEDDLE_TOOLS_PROFILER_TALLY_H

#include "host/tools/profiler/records.h"

#include <stdio.h>

struct hd_tally;

/* Keeps `code`. Returns NULL when the host is out of memory. Release the result with free. */
struct hd_tally *hd_tally_create(const uint8_t *code, size_t code_bytes, unsigned warps);
void hd_tally_add(struct hd_tally *tally, const struct hd_cycle *cycle);

/* Completes the record, and writes what follows it. */
void hd_tally_finish(struct hd_tally *tally, struct hd_launch_record *record, FILE *tail);

/* The same for a launch that goes on. Fails when the host is out of memory. */
bool hd_tally_so_far(const struct hd_tally *tally, struct hd_launch_record *record, FILE *tail);

#endif
