/* Where the cycles of a launch went, counted from the RTL's trace. */
#ifndef HEDDLE_SIM_HARNESS_STATS_H
#define HEDDLE_SIM_HARNESS_STATS_H

#include <stdio.h>

#include "hw/config.h"

struct hd_stats;

/* Returns NULL when the host is out of memory. Release the result with free. */
struct hd_stats *hd_stats_create(const struct hd_config *config);

void hd_stats_commit(struct hd_stats *stats, uint32_t pc, uint32_t lanes);
void hd_stats_lost(struct hd_stats *stats, uint32_t pc, unsigned reason);

struct hd_launch_summary {
    uint64_t cycles, sdram_beats;
    const uint8_t *code;
    uint32_t code_bytes;
};

/* Prints the counts and sets them to zero. */
void hd_stats_report(struct hd_stats *stats, const struct hd_launch_summary *launch, FILE *output);

#endif
