/* From a list of names, such as HEDDLE_DEVICE, to the devices that the backends find. */
#ifndef HEDDLE_BACKEND_SEARCH_H
#define HEDDLE_BACKEND_SEARCH_H

#include "host/backend/backend.h"

#define HD_DEFAULT_DEVICE "rtl:ulx3s"

enum { HD_MAX_DEVICES = 16 };

/* `error` is NULL for a device that can be used. */
typedef void hd_search_visitor(const char *name, const struct hd_found *found,
                               const struct hd_error *error, void *context);

/* `names` has commas between them. NULL stands for the boards that are plugged in, or without one
 * for the default device. Returns whether all that were named are there. */
bool hd_search_devices(const char *names, hd_search_visitor *visit, void *context);

/* HEDDLE_DEVICE, unless that is unset or blank. */
const char *hd_named_devices(const char *otherwise);

#endif
