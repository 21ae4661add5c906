/* What `heddle exec` prints and saves. A function that fails has said why on stderr. */
#ifndef HEDDLE_TOOLS_CLI_EXEC_RESULTS_H
#define HEDDLE_TOOLS_CLI_EXEC_RESULTS_H

#include "host/tools/cli/exec_arguments.h"

/* The options --print and --save. */
bool hd_take_print(const char *text);
bool hd_take_save(const char *text);

/* Before the launch: finds each result's buffer and shape. `range` is the size of the launch. */
bool hd_plan_results(struct hd_exec_arguments *arguments, unsigned dimensions,
                     const size_t range[3]);

/* Reads the buffers. No file is saved unless all can be made. */
bool hd_deliver_results(cl_command_queue queue, struct hd_exec_arguments *arguments);

#endif
