/* What a simulator plug-in offers the runtime: the link's byte stream, and its memory.
 *
 * A plug-in is a shared library that exports `heddle_simulator`. Simulated time passes only inside
 * `receive`, so a run never depends on the host's speed. One thread at a time uses a device. */
#ifndef HEDDLE_SIMULATOR_H
#define HEDDLE_SIMULATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HD_SIMULATOR_SYMBOL "heddle_simulator"
#define HD_SIMULATOR_VERSION 5

/* The first two are for the RTL, and the last for the model. */
struct hd_simulator_options {
    bool lockstep;        /* Compare every instruction with the model's */
    uint32_t stress_seed; /* Of a random first state and a slow memory; 0 for neither */
    bool estimates; /* Estimate the cycles; otherwise each instruction of a warp counts as one. */
};

struct hd_simulator {
    uint32_t version;

    /* Powers up a device for a configuration file. Returns NULL and explains why in `error`. */
    void *(*open)(const char *config_path, struct hd_simulator_options options, char *error,
                  size_t error_size);
    void (*close)(void *device);

    /* Queues bytes for the device. Returns 0, or -1 when the host is out of memory. */
    int (*send)(void *device, const uint8_t *bytes, size_t size);

    /* Runs until the device has ended a frame, `capacity` bytes have come or `cycles` have passed.
     * Returns the number of bytes, or -1 once the simulation has failed. */
    long (*receive)(void *device, uint8_t *bytes, size_t capacity, uint64_t cycles);

    /* The board's memory, which the host may read and write while no launch is running. */
    uint8_t *(*memory)(void *device);

    /* Why the simulation failed: a timing violation, or a lock-step mismatch. */
    const char *(*failure)(void *device);

    /* See hw/inspector.h. May be NULL. */
    const struct hd_inspector *inspector;
};

#endif
