/* The options of `heddle run` that record a program, and the files that they write. */
#ifndef HEDDLE_TOOLS_CLI_RECORDING_H
#define HEDDLE_TOOLS_CLI_RECORDING_H

#include "host/tools/cli/outputs.h"

bool hd_take_profile(const char *path);
bool hd_take_baseline(const char *path);
bool hd_take_trace(const char *path);
bool hd_take_wave(const char *path);
bool hd_take_window(const char *text);

#define HD_RECORDING_OPTIONS                                                                       \
    {"profile", "FILE", "Write where the cycles went, to .html or .json",                          \
     .take = hd_take_profile},                                                                     \
        {"baseline", "FILE.json", "Show an earlier profile beside it", .take = hd_take_baseline},  \
        {"trace", "FILE", "Write each instruction: .html (pipeline), .json (Perfetto) or .txt",    \
         .take = hd_take_trace},                                                                   \
        {"wave", "FILE", "Write the RTL's signals, to .fst", .take = hd_take_wave}, {              \
        "window", "FROM:TO", "The cycles of a trace or wave; the default is 0:100000",             \
            .take = hd_take_window                                                                 \
    }

/* Whether the options suit each other and the devices. Says on stderr why not. */
bool hd_validate_recording(void);

/* Before the devices are looked for, and after the program has ended. Each says on stderr why it
 * fails, and does nothing without the options. */
bool hd_begin_recording(void);
bool hd_end_recording(char **command, bool cut_short, enum hd_succession succession);

#endif
