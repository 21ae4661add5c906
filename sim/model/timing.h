/* The model's estimate of the cycles that the RTL would take. docs/hardware/simulators.md has the
 * method. It only watches: the order of execution and the results are the same without it. */
#ifndef HEDDLE_SIM_MODEL_TIMING_H
#define HEDDLE_SIM_MODEL_TIMING_H

#include "sim/model/cache.h"
#include "sim/model/core.h"

enum { HD_CODE_LINE_BYTES = 64 };

struct hd_timing {
    struct hd_cache cache;
    uint32_t *code_lines; /* One more than the line of code that each place holds */
    uint32_t code_mask, turn_cycles;

    /* What the launch has asked of the parts that all warps share */
    uint64_t micro_ops, floats, bank_cycles, code_misses;

    /* Its time if no warp ever waited for another, but at barriers and for its group's slot. A
     * phase of a slot lasts until the next barrier opens, or the next group starts. */
    uint64_t warp_cycles[HD_MAX_WARPS]; /* In this phase */
    uint64_t phase_start[HD_MAX_GROUPS], phase_cycles[HD_MAX_GROUPS], longest;
};

/* NULL when the host is out of memory. */
struct hd_timing *hd_timing_create(const struct hd_config *config);
void hd_timing_destroy(struct hd_timing *timing);

void hd_timing_start(struct hd_core *core);
void hd_timing_dispatch(struct hd_core *core, unsigned slot);

/* NULL if there is no estimate, or the core has neither of the parts that a fetch counts for. */
static inline struct hd_timing *hd_timing_of_fetches(const struct hd_core *core) {
    return core->config.icache_bytes || core->config.fma_units ? core->timing : NULL;
}

/* For each instruction, before it is executed. */
static inline void hd_timing_fetch(struct hd_timing *timing, uint32_t pc,
                                   const struct hd_instruction *instruction) {
    uint32_t line = pc / HD_CODE_LINE_BYTES, *held = &timing->code_lines[line & timing->code_mask];
    timing->code_misses += *held != line + 1;
    *held = line + 1;
    timing->floats += instruction->unit == HD_UNIT_FLOAT;
}

/* For an instruction on memory whose addresses are in `core->accesses`. */
void hd_timing_access(struct hd_core *core, const struct hd_path *path,
                      const struct hd_instruction *instruction);

/* For a shuffle whose sources are in `core->accesses`, as the places of words. */
void hd_timing_shuffle(struct hd_core *core, const struct hd_path *path);

/* After a path has completed some instructions. */
void hd_timing_follow(struct hd_core *core, const struct hd_path *path, unsigned completed);

/* Of the launch so far. It never falls. */
uint64_t hd_timing_cycles(const struct hd_core *core);

#endif
