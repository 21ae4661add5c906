/* The core's status words, and the commands that end a launch. */
#ifndef HEDDLE_BACKEND_LINK_CONTROL_H
#define HEDDLE_BACKEND_LINK_CONTROL_H

#include "heddle_hw.h"
#include "host/backend/link/link.h"

static inline bool hd_status_running(const uint32_t status[HD_STATUS_WORDS]) {
    return status[HD_STATUS_STATE] & HD_STATE_RUNNING;
}

static inline uint32_t hd_status_fault(const uint32_t status[HD_STATUS_WORDS]) {
    return status[HD_STATUS_STATE] >> HD_STATE_FAULT_SHIFT;
}

static inline uint64_t hd_status_cycles(const uint32_t status[HD_STATUS_WORDS]) {
    return (uint64_t)(status[HD_STATUS_CYCLES_HIGH] & 0xff) << 32 | status[HD_STATUS_CYCLES_LOW];
}

static inline bool hd_write_launch_word(struct hd_link *link, uint32_t word, uint32_t value,
                                        struct hd_error *error) {
    return hd_link_write(link, HD_CONTROL_LAUNCH + 4 * word, &value, 1, error);
}

/* Aborts the running launch, if there is one, and waits for its end. */
bool hd_stop_launch(struct hd_link *link, struct hd_error *error);

/* Stops a core that would not notice an abort, and reads its status. */
bool hd_halt_core(struct hd_link *link, uint32_t status[HD_STATUS_WORDS], struct hd_error *error);

#endif
