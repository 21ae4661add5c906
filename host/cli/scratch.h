#ifndef HEDDLE_CLI_SCRATCH_H
#define HEDDLE_CLI_SCRATCH_H

#include "host/base/error.h"

/* A new private folder that is emptied and removed at exit, or NULL. One for each process. */
const char *hd_scratch_folder(struct hd_error *error);

#endif
