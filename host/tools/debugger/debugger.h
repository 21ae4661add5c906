/* `heddle debug`, inside the program that it runs: the simulator waits while commands are read.
 * Breakpoints last from one launch to the next. */
#ifndef HEDDLE_TOOLS_DEBUGGER_DEBUGGER_H
#define HEDDLE_TOOLS_DEBUGGER_DEBUGGER_H

#include "host/driver/launch/launch.h"
#include "hw/inspector.h"

/* One launch, and the warp that commands are about. */
struct hd_debugger {
    struct hd_device *device;
    const struct hd_launch *launch;
    const struct hd_placement *placement;
    unsigned warp;

    struct hd_cycle stop;
    uint64_t cycles;
    bool repeats[HD_MAX_WARPS]; /* Its next issue finishes an instruction that it has begun. */
    uint32_t *breakpoints_at;   /* For each instruction, a bit for each breakpoint */
};

/* `commands` is a file, or - for standard input. */
struct hd_debugger *hd_debugger_attach(const char *commands, struct hd_device *device,
                                       const struct hd_launch *launch,
                                       const struct hd_placement *placement,
                                       struct hd_error *error);
void hd_debugger_see(struct hd_debugger *debugger, const struct hd_cycle *cycle);
void hd_debugger_detach(struct hd_debugger *debugger);

/* ---- views.c: the commands that only show. `words` are their arguments, ended by NULL. ---- */

void hd_show_place(const struct hd_debugger *debugger, char **words);
void hd_show_warps(const struct hd_debugger *debugger, char **words);
void hd_show_lanes(const struct hd_debugger *debugger, char **words);
void hd_show_registers(const struct hd_debugger *debugger, char **words);
void hd_show_memory(const struct hd_debugger *debugger, char **words);
void hd_show_code(const struct hd_debugger *debugger, char **words);

struct hd_warp_view hd_view_warp(const struct hd_debugger *debugger, unsigned warp);

/* Decimal, or hexadecimal after 0x. `text` may be NULL, which is no number. */
bool hd_parse_number(const char *text, uint32_t *number);

#endif
