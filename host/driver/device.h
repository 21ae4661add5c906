/* One device: how it is found and opened, and what the host knows of its state.
 *
 * `kind` and `config` never change. The rest belongs to the thread that has reserved it. */
#ifndef HEDDLE_DRIVER_DEVICE_H
#define HEDDLE_DRIVER_DEVICE_H

#include "host/backend/link/link.h"
#include "host/backend/usb/usb_devices.h"
#include "hw/config.h"

#include <limits.h>

#define HD_DEFAULT_DEVICE "rtl:ulx3s"

enum { HD_MAX_DEVICES = 16 };

/* Words of the control space, of which only some have a value. */
struct hd_words {
    uint32_t values[HD_BANK_WORDS];
    bool valid[HD_BANK_WORDS];
};

struct hd_device {
    const char *kind; /* "rtl", "model", "usb" or "serial" */
    struct hd_config config;
    char plugin_path[PATH_MAX], config_path[PATH_MAX]; /* Of a simulator */
    struct hd_usb_device usb;
    char tty[PATH_MAX];

    struct hd_link *link; /* NULL until it is needed */
    struct hd_words constant_bank, launch_words, stacks, segments;
    struct hd_heap *heap;     /* NULL until its memory is first used */
    bool wiped;               /* Nothing of an earlier program is left. */
    bool unguarded;           /* A stray store may have changed any buffer. */
    uint64_t sequence;        /* The number of the running command */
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

/* What the waits for one launch have seen. It starts as zeros. */
struct hd_progress {
    uint64_t last_cycles, sampled_cycles;
    uint32_t sampled_instructions, idle_waits;
    bool stuck; /* The core had stopped completing instructions, and was halted. */
};

/* Reads the status words once the launch has ended or wants attention, or some time has passed. */
bool hd_await_status(struct hd_device *device, struct hd_progress *progress,
                     uint32_t status[HD_STATUS_WORDS], struct hd_error *error);

static inline bool hd_status_running(const uint32_t status[HD_STATUS_WORDS]) {
    return status[HD_STATUS_STATE] & 1;
}

static inline uint32_t hd_status_fault(const uint32_t status[HD_STATUS_WORDS]) {
    return status[HD_STATUS_STATE] >> 8 & 0xf;
}

static inline uint64_t hd_status_cycles(const uint32_t status[HD_STATUS_WORDS]) {
    return (uint64_t)(status[HD_STATUS_CYCLES_HIGH] & 0xff) << 32 | status[HD_STATUS_CYCLES_LOW];
}

static inline bool hd_write_launch_word(struct hd_link *link, uint32_t word, uint32_t value,
                                        struct hd_error *error) {
    return hd_link_write(link, HD_CONTROL_LAUNCH + 4 * word, &value, 1, error);
}

/* Aborts the running launch, if there is one, and waits for its end. */
bool hd_stop_launch(struct hd_link *link, struct hd_error *error);

static inline void hd_set_word(struct hd_words *words, size_t index, uint32_t value) {
    words->values[index] = value;
    words->valid[index] = true;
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
