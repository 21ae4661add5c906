/* One device: how it is found and opened, and what the host knows of its state.
 *
 * `kind` and `config` never change. The rest belongs to the thread that has reserved it. */
#ifndef HEDDLE_DRIVER_DEVICE_H
#define HEDDLE_DRIVER_DEVICE_H

#include "host/link/link.h"
#include "host/link/usb_devices.h"
#include "hw/config.h"

#include <limits.h>

#define HD_DEFAULT_DEVICE "rtl:ulx3s"

enum { HD_MAX_DEVICES = 16 };

/* Words of the control space, of which only some have a value. */
struct hd_words {
    uint32_t values[HD_BANK_WORDS];
    bool known[HD_BANK_WORDS];
};

struct hd_device {
    const char *kind; /* "rtl", "model", "usb" or "serial" */
    struct hd_config config;
    char plugin_path[PATH_MAX], config_path[PATH_MAX]; /* Of a simulator */
    struct hd_usb_device usb;
    char tty[PATH_MAX];

    struct hd_link *link; /* NULL until it is needed */
    struct hd_words bank, launch_words;
    struct hd_block *blocks;  /* Its memory in use, by rising address */
    uint64_t ticket;          /* The number of the running command */
    uint64_t cycles, time_ns; /* All launches so far */
};

/* Hands each device that HEDDLE_DEVICE names to `take`, if that is not NULL, and explains on stderr
 * why any other is absent. Returns whether all are there. Simulators are not started yet. */
bool hd_find_devices(void (*take)(const char *name, const struct hd_device *device));

/* The same for a list such as HEDDLE_DEVICE's, or NULL for the default. `visit` also gets the
 * devices that cannot be used, with an error that is otherwise NULL. */
typedef void hd_device_visitor(const char *name, const struct hd_device *device,
                               const struct hd_error *error, void *context);
bool hd_visit_devices(const char *names, hd_device_visitor *visit, void *context);

/* HEDDLE_DEVICE, unless that is unset or blank. */
const char *hd_named_devices(const char *otherwise);

/* Reads the configuration of a board's name or an .ini file, and gives its absolute path. */
bool hd_find_config(struct hd_config *config, char path[PATH_MAX], const char *name,
                    struct hd_error *error);

/* Does nothing when the device is open. */
bool hd_device_open(struct hd_device *device, struct hd_error *error);

/* For a launch that does not print. Leaves the last status words in `status`. */
bool hd_await_idle(struct hd_link *link, uint32_t status[HD_STATUS_WORDS], struct hd_error *error);

/* Aborts the running launch, if there is one, and waits for its end. */
bool hd_stop_launch(struct hd_link *link, struct hd_error *error);

static inline void hd_set_word(struct hd_words *words, size_t index, uint32_t value) {
    words->values[index] = value;
    words->known[index] = true;
}

/* Sends those words of `wanted` that differ from `held`, which is the device's state at `address`.
 */
bool hd_device_update(struct hd_device *device, uint32_t address, struct hd_words *held,
                      const struct hd_words *wanted, struct hd_error *error);

static inline bool hd_has_images(const struct hd_config *config) {
    return config->fma_units != 0;
}

/* The largest buffer leaves a quarter of the memory to code, stacks and other buffers. */
static inline size_t hd_max_allocation(const struct hd_config *config) {
    return (size_t)config->memory_bytes / 4 * 3;
}

#endif
