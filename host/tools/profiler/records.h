/* What the library tells `heddle run --profile` and `--trace`: records that every process appends
 * to one file, and a copy of each program binary beside it. Both ends are of one build. */
#ifndef HEDDLE_TOOLS_PROFILER_RECORDS_H
#define HEDDLE_TOOLS_PROFILER_RECORDS_H

#include "host/driver/launch/launch.h"
#include "hw/abi/counters.h"
#include "hw/inspector.h"

#include <inttypes.h>

/* In the folder that HD_RUN_RECORDS names. Whoever creates the claim writes the wave. */
#define HD_RECORDS_FILE "%s/records"
#define HD_BINARY_FILE "%s/%016" PRIx64
#define HD_WAVE_CLAIM_FILE "%s/wave"
/* The record so far of a long launch, which is removed when that ends. */
#define HD_RUNNING_PREFIX "running-"

enum hd_record_kind { HD_RECORD_TRANSFER, HD_RECORD_STEPS, HD_RECORD_LAUNCH };

struct hd_record_header {
    uint32_t kind, size; /* Of what follows */
};

struct hd_transfer_record {
    uint64_t bytes, nanoseconds;
    bool to_device, estimated;
};

/* How a record of steps or of a launch begins. */
struct hd_launch_identity {
    uint64_t process, device, binary_hash;
    uint64_t first_cycle; /* Over all launches of the device */
    uint32_t kernel_index;
    char device_kind[8];
    bool checked, shuffled;
    struct hd_config config;
};

/* A cycle in the window that has a warp, or that starts a run of one kind of stall. */
struct hd_step {
    uint64_t number;
    struct hd_cycle cycle;
};

enum { HD_NO_PC = -1, HD_TIMELINE_COLUMNS = 256 };

/* What a warp is doing, as a letter of the timeline. */
enum hd_warp_state {
    HD_EMPTY,
    HD_RUNNING,
    HD_REPLAYING,
    HD_MISSING,
    HD_AT_BARRIER,
    HD_WARP_STATES
};
#define HD_WARP_STATE_LETTERS ".rpmb"

struct hd_cell {
    uint32_t pc, counter;
    uint64_t count;
};

/* Cells follow, and then the timeline: `columns` letters for each warp of the core. */
struct hd_launch_record {
    struct hd_launch_identity identity;
    uint32_t global[3], local[3], local_bytes, fault;
    struct hd_shape shape;
    uint32_t most_slots; /* That would fit */
    uint64_t cycles, counters[HD_MAX_COUNTERS];
    uint64_t estimated_cycles; /* The model's. Its `cycles` are instructions, as in its trace. */
    bool unfinished;           /* Then the counters are 0, and the cells stand for them. */
    bool observed;             /* The rest is only for simulators. */
    uint64_t warp_cycles, cycles_per_column;
    uint32_t cell_count, columns;
};

/* "FIRST:END" in decimal, where either may be left out. */
bool hd_parse_window(const char *text, struct hd_window *window);

#endif
