#ifndef HEDDLE_TOOLS_CLI_SCRATCH_H
#define HEDDLE_TOOLS_CLI_SCRATCH_H

#include "host/base/error.h"

/* This process's private folder, which is emptied and removed at exit; or NULL. */
const char *hd_scratch_folder(struct hd_error *error);

#endif
