/* Lock-step comparison: the model executes each instruction as the RTL commits it, and the first
 * difference fails the simulation. docs/hardware/simulators.md describes the events. */
#ifndef HEDDLE_SIM_HARNESS_LOCKSTEP_H
#define HEDDLE_SIM_HARNESS_LOCKSTEP_H

#include "hw/config.h"
#include "sim/failure.h"

struct hd_lockstep;

/* `memory` and `cycle` are the RTL's, and must outlive the result. NULL means out of memory. */
struct hd_lockstep *hd_lockstep_create(const struct hd_config *config, const uint8_t *memory,
                                       const uint64_t *cycle, struct hd_failure *failure);
void hd_lockstep_destroy(struct hd_lockstep *lockstep);

struct hd_core *hd_lockstep_core(const struct hd_lockstep *lockstep);

/* Any write to control space but a command. */
void hd_lockstep_control(struct hd_lockstep *lockstep, uint32_t address, uint32_t data);
void hd_lockstep_start(struct hd_lockstep *lockstep);
void hd_lockstep_group(struct hd_lockstep *lockstep, unsigned slot);
void hd_lockstep_commit(struct hd_lockstep *lockstep, unsigned warp, uint32_t pc, uint32_t lanes);
void hd_lockstep_result(struct hd_lockstep *lockstep, unsigned warp, unsigned number, unsigned lane,
                        uint32_t value);
void hd_lockstep_end(struct hd_lockstep *lockstep, uint32_t fault);

#endif
