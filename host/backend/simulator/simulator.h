/* What the backends rtl and model share: a configuration file, and a plug-in as their address. */
#ifndef HEDDLE_BACKEND_SIMULATOR_SIMULATOR_H
#define HEDDLE_BACKEND_SIMULATOR_SIMULATOR_H

#include "host/backend/backend.h"

#define HD_CONFIG_SUFFIX ".ini"

/* Reads the configuration of a board's name or an .ini file, and gives its absolute path. */
bool hd_find_config(struct hd_config *config, char path[PATH_MAX], const char *name,
                    struct hd_error *error);

/* The operation `open` of both. */
struct hd_link *hd_start_simulator(const struct hd_endpoint *endpoint,
                                   const struct hd_config *config, struct hd_error *error);

#endif
