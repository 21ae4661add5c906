/* RTL simulators that are built on first use, by sim/build-rtl.sh. */
#ifndef HEDDLE_BACKEND_SIMULATOR_RTL_BUILDER_H
#define HEDDLE_BACKEND_SIMULATOR_RTL_BUILDER_H

#include "host/backend/backend.h"

/* The folder with rtl and hw: HEDDLE_SOURCE_DIR, or Heddle's own. The caller frees it. */
char *hd_source_folder(void);

/* Sets the device's plug-in from its configuration file. Blocks while that is built, with progress
 * on stderr. `name` is that of one of Heddle's own configurations, or else NULL. */
bool hd_find_rtl(struct hd_found *device, const char *name, struct hd_error *error);

#endif
