/* One device, and what the host knows of its state.
 *
 * The first three fields never change. The rest belongs to the thread that has reserved it. */
#ifndef HEDDLE_DRIVER_DEVICE_H
#define HEDDLE_DRIVER_DEVICE_H

#include "host/backend/link/control.h"
#include "host/backend/search.h"

/* The largest group that the driver chooses by itself. A larger one would have the core alone. */
enum { HD_MAX_CHOSEN_GROUP = 256 };

/* A copy of words of the control space. Only the valid ones have a value. */
struct hd_words {
    uint32_t values[HD_BANK_WORDS];
    bool valid[HD_BANK_WORDS];
};

struct hd_device {
    struct hd_endpoint endpoint;
    struct hd_config config;
    uint32_t ethernet_megabits; /* As in hd_found */

    struct hd_link *link; /* NULL until it is needed */
    struct hd_words constant_bank, launch_words, stacks, segments;
    struct hd_heap *heap;          /* NULL until its memory is first used */
    struct hd_known_shape *shapes; /* Of its latest launches; NULL until one is chosen */
    bool wiped;                    /* Nothing of an earlier program is left. */
    bool unguarded;                /* A stray store may have changed any buffer. */
    uint64_t sequence;             /* The running command's sequence number */
    uint64_t cycles, time_ns;      /* All launches so far */
};

/* Hands each device that HEDDLE_DEVICE names to `take`, if that is not NULL, and explains on stderr
 * why any other is absent. Returns whether all are there. Simulators are not started yet. */
bool hd_find_devices(void (*take)(const char *name, const struct hd_device *device));

/* The same for a list such as HEDDLE_DEVICE's, or NULL for the default. `visit` also gets the
 * devices that cannot be used, with an error that is otherwise NULL. */
typedef void hd_device_visitor(const char *name, const struct hd_device *device,
                               const struct hd_error *error, void *context);
bool hd_visit_devices(const char *names, hd_device_visitor *visit, void *context);

/* Does nothing when the device is open. */
bool hd_device_open(struct hd_device *device, struct hd_error *error);

/* What the waits for one launch have seen. It starts as zeros. */
struct hd_progress {
    uint64_t last_cycles, sampled_cycles;
    uint32_t last_instructions, sampled_instructions, idle_waits;
    bool stuck; /* The core had stopped completing instructions, and was halted. */
};

/* Reads the status words once the launch has ended or wants attention, or some time has passed. */
bool hd_await_status(struct hd_device *device, struct hd_progress *progress,
                     uint32_t status[HD_STATUS_WORDS], struct hd_error *error);

static inline void hd_set_word(struct hd_words *words, size_t index, uint32_t value) {
    words->values[index] = value;
    words->valid[index] = true;
}

/* Sends those words of `wanted` that differ from `held`, which is the device's state at `address`.
 */
bool hd_device_update(struct hd_device *device, uint32_t address, struct hd_words *held,
                      const struct hd_words *wanted, struct hd_error *error);

/* The library filters and converts pixels in floating point, which is too slow in software. */
static inline bool hd_has_images(const struct hd_config *config) {
    return hd_features(config) & HD_FEATURE_FLOAT;
}

/* The largest buffer leaves a quarter of the memory to code, stacks and other buffers. */
static inline size_t hd_max_allocation(const struct hd_config *config) {
    return (size_t)config->memory_bytes / 4 * 3;
}

/* Ends a refusal for size. It is empty unless `large` would take that many bytes. */
static inline const char *hd_offer_large(uint64_t bytes) {
    const struct hd_config large = {.memory_bytes = HD_MAX_MEMORY_BYTES};
    return bytes <= hd_max_allocation(&large) ? ", or use HEDDLE_DEVICE=model:large or rtl:large"
                                              : "";
}

#endif
