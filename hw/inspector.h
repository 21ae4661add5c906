/* What a simulator can see and a board cannot: races in global memory, what happens in each cycle,
 * and the state of each warp. */
#ifndef HEDDLE_INSPECTOR_H
#define HEDDLE_INSPECTOR_H

#include "hw/config.h"

struct hd_watched_range {
    uint32_t address, size;
};

struct hd_inspection {
    const struct hd_watched_range *ranges; /* Where to look for races */
    size_t range_count;
    /* A barrier orders global memory only if the group has stored here since its last one. With 0,
     * every barrier does. */
    uint32_t fence_address;
    uint32_t shuffle_seed; /* Unless 0, warps run in an order that this chooses. */
};

struct hd_race_access {
    uint32_t pc;
    uint32_t kind;  /* HD_CHECK_READ, _WRITE or _ATOMIC of hw/abi/check.h */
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

/* The RTL's pipeline, as rtl/core/heddle_core_pkg.sv has it. Only the wait to issue varies. */
struct hd_stages {
    uint8_t select, fetch, decode; /* The cycles that they take. A pick takes 1, and a read 2. */
    uint8_t commit, write;         /* Their numbers among the execute stages */
};

/* One cycle of a launch. The model has one for each instruction of a warp. */
struct hd_cycle {
    uint8_t counter; /* HD_COUNTER_INSTRUCTIONS, or the stall that the cycle adds to */
    bool has_warp;   /* Otherwise the rest means nothing. */
    bool arrives;    /* The warp's last lanes reach a barrier or their end. */
    bool hits;       /* The data cache served it. */
    uint8_t warp;
    uint32_t pc;
    uint32_t lanes, served; /* Those at the instruction, and those that complete it now */
    uint16_t age;           /* Cycles since the RTL picked the warp; 0 on the model */
    struct hd_stages stages;
};

/* `see` is called before the instruction takes effect. It may block, and may use `view` and
 * `peek`. */
struct hd_observer {
    void (*see)(void *context, const struct hd_cycle *cycle);
    void *context;
};

enum { HD_MAX_REGISTERS = 64 };

struct hd_warp_view {
    uint32_t live, waiting; /* Lanes that have a work-item, and that are at a barrier */
    uint32_t group[3];
    uint32_t pc[HD_MAX_LANES];
    uint32_t registers[HD_MAX_REGISTERS][HD_MAX_LANES];
};

/* Cycles from `first` up to `end`, counted over all of a device's launches. */
struct hd_window {
    uint64_t first, end;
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

    /* Holds until the next call. An observer without `see` is none. */
    void (*observe)(void *device, struct hd_observer observer);

    /* The RTL has these two through lock-step, and returns false without it. `peek` reads a byte at
     * an address as the work-item warp * lanes + lane sees it, and fails if that would fault. */
    bool (*view)(void *device, unsigned warp, struct hd_warp_view *view);
    bool (*peek)(void *device, uint32_t item, uint32_t address, uint8_t *byte);
    /* Each lane's address in the last instruction on memory. It needs lock-step too. */
    void (*last_addresses)(void *device, uint32_t addresses[HD_MAX_LANES]);

    /* Starts an FST file of every signal, before the first launch. NULL unless the simulator was
     * built for waves. */
    bool (*record_wave)(void *device, const char *path, struct hd_window window);
};

#endif
