/* A kernel's instructions as the profiler and the debugger show them. */
#ifndef HEDDLE_PROFILE_CODE_H
#define HEDDLE_PROFILE_CODE_H

#include "host/driver/launch.h"
#include "hw/decode.h"

#include <string.h>

/* Of a launch, these need only the binary and the kernel. Past the code is the illegal word 0. */
static inline uint32_t hd_word_at(const struct hd_launch *launch, uint32_t pc) {
    uint32_t word = 0;
    if ((uint64_t)pc + sizeof word <= launch->kernel->code.count)
        memcpy(&word, launch->binary->code + launch->kernel->code.first + pc, sizeof word);
    return word;
}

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
