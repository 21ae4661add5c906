#ifndef HEDDLE_TOOLS_CLI_SELFTEST_KERNEL_H
#define HEDDLE_TOOLS_CLI_SELFTEST_KERNEL_H

#include "host/base/error.h"
#include "hw/config.h"

/* Runs one kernel on the named device and on the model of its configuration, through OpenCL, and
 * compares what they write and print. A process can do this once, and then keeps the device. */
bool hd_compare_with_model(const char *name, const struct hd_config *config,
                           struct hd_error *error);

#endif
