/* Finds races in global memory during one launch.
 *
 * Two accesses to a byte race when different work-items make them, no barrier orders them, and they
 * are not both reads, both atomic, or both writes of the same value. */
#ifndef HEDDLE_SIM_MODEL_RACES_H
#define HEDDLE_SIM_MODEL_RACES_H

#include "hw/inspector.h"
#include "sim/failure.h"

struct hd_races;

struct hd_watched_access {
    uint32_t address, bytes, value, pc, kind;
    unsigned slot, item, warp, lane;
};

/* Returns NULL when the host is out of memory. If that happens later, it sets `failure`. */
struct hd_races *hd_races_create(const struct hd_inspection *inspection,
                                 struct hd_failure *failure);
void hd_races_destroy(struct hd_races *races);

void hd_races_start_group(struct hd_races *races, unsigned slot);
void hd_races_pass_barrier(struct hd_races *races, unsigned slot);
void hd_races_access(struct hd_races *races, const struct hd_watched_access *access);

/* `races` may be NULL. */
bool hd_races_first(const struct hd_races *races, struct hd_race *race);

#endif
