/* A set of lanes, as traces and the debugger show it. */
#ifndef HEDDLE_TOOLS_PROFILER_MASK_H
#define HEDDLE_TOOLS_PROFILER_MASK_H

#include "hw/config.h"

struct hd_mask_text {
    char text[HD_MAX_LANES + 1];
};

/* Lane 0 is on the right. */
static inline struct hd_mask_text hd_mask_text(uint32_t mask, unsigned lanes) {
    struct hd_mask_text result = {{0}};
    for (unsigned lane = 0; lane < lanes; lane++)
        result.text[lanes - 1 - lane] = mask >> lane & 1 ? '1' : '0';
    return result;
}

#endif
