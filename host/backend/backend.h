/* The ways to reach a device. Each has one table of operations, and the layers above know it by
 * that alone. To add one, write its table and list it in backend.c. */
#ifndef HEDDLE_BACKEND_BACKEND_H
#define HEDDLE_BACKEND_BACKEND_H

#include "host/backend/link/link.h"
#include "host/base/settings.h"
#include "hw/config.h"

#include <limits.h>

/* All that is needed to open a device. It owns nothing, so it may be copied. */
struct hd_endpoint {
    const struct hd_backend *backend;
    char config_path[PATH_MAX]; /* Empty if the device itself tells its configuration */
    char address[PATH_MAX];     /* Bytes that only the backend interprets */
};

/* What a search has learnt of a device. */
struct hd_found {
    struct hd_endpoint endpoint;
    struct hd_config config;
    uint32_t ethernet_megabits; /* 0 unless a board will try Ethernet when it is taken */
    struct hd_link *link;       /* NULL unless the device had to be opened at once */
};

struct hd_search;

struct hd_backend {
    /* The start of its devices' names, such as "rtl" in rtl:ulx3s. Profiles store it. */
    const char *name;

    bool simulated; /* It has an inspector, so it can be traced, debugged and shuffled. */
    bool timed;     /* Its cycles and counters are those of the hardware. */
    bool has_waves; /* It can record its signals. */

    /* A bit for each hd_setting that it honours, of those that some backends ignore. */
    uint32_t settings;

    /* Calls hd_report_device for each device that is safe to use when the user names none. NULL if
     * devices have to be named. `state` is NULL at the start of a search, and is freed at its end.
     */
    void (*discover)(struct hd_search *search, void **state);

    /* The same for one name; a device that cannot be used is reported with its error. `rest`
     * follows the name's colon, and is NULL without one. Returns false if no device can have such a
     * name. May block, to build a simulator or question a board, but leaves no board taken. */
    bool (*find)(struct hd_search *search, void **state, const char *name, const char *rest);

    /* Gives a link to an idle device, which is this process's alone until the link is closed. Fails
     * unless the device still has the configuration that it was found with. */
    struct hd_link *(*open)(const struct hd_endpoint *endpoint, const struct hd_config *config,
                            struct hd_error *error);
};

extern const struct hd_backend hd_rtl_backend, hd_model_backend, hd_usb_backend, hd_serial_backend;

enum { HD_BACKEND_COUNT = 4 };
extern const struct hd_backend *const hd_backends[HD_BACKEND_COUNT];

/* The backend that a device's name starts with, in either case, or NULL. `rest` is as for `find`,
 * and may be NULL. */
const struct hd_backend *hd_backend_of(const char *name, const char **rest);

/* Calls the backend's `open`, and says on stderr which settings it ignores. */
struct hd_link *hd_open_endpoint(const struct hd_endpoint *endpoint, const struct hd_config *config,
                                 struct hd_error *error);

/* For `discover` and `find`. `error` is NULL for a device that can be used. */
void hd_report_device(struct hd_search *search, const char *name, const struct hd_found *found,
                      const struct hd_error *error);

#endif
