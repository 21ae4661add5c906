/* What a simulator can see and a board cannot: races in global memory, and where each warp is. */
#ifndef HEDDLE_INSPECTOR_H
#define HEDDLE_INSPECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hd_watched_range {
    uint32_t address, size;
};

struct hd_inspection {
    const struct hd_watched_range *ranges; /* Where to look for races */
    size_t range_count;
    /* A barrier orders global memory only if the group has stored here since its last one. With 0,
     * every barrier does. */
    uint32_t fence_address;
    bool follow_warps;     /* For `warps` below */
    uint32_t shuffle_seed; /* Unless 0, warps run in an order that this chooses. */
};

struct hd_race_access {
    uint32_t pc;
    uint32_t kind;  /* HD_CHECK_READ, _WRITE or _ATOMIC of hw/check.h */
    uint32_t group; /* Groups count from 0 in the order of the grid, x first. */
    uint32_t item;  /* In its group, x first */
};

struct hd_race {
    uint32_t address, bytes;
    struct hd_race_access earlier, later;
};

/* A work-item of the warp, and the instruction that it is at or has just completed. */
struct hd_warp_place {
    uint32_t item; /* warp * lanes + lane */
    uint32_t pc;
};

/* Each function takes a device of hw/simulator.h, and needs no simulated time. */
struct hd_inspector {
    /* Holds for the next launch. Returns false when the host is out of memory. */
    bool (*prepare)(void *device, const struct hd_inspection *inspection);

    /* The first race of the last launch, if it had one. The RTL finds them through lock-step, so
     * only if HEDDLE_CHECK was set when it was opened. */
    bool (*race)(void *device, struct hd_race *race);

    /* Fills a place for each warp that had work-items left, and returns their number. */
    size_t (*warps)(void *device, struct hd_warp_place *places);
};

#endif
