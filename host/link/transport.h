/* A byte stream to one device. One thread at a time uses it. */
#ifndef HEDDLE_LINK_TRANSPORT_H
#define HEDDLE_LINK_TRANSPORT_H

#include "host/base/error.h"

#include <stddef.h>
#include <stdint.h>

struct hd_transport {
    bool (*send)(struct hd_transport *, const uint8_t *bytes, size_t size, struct hd_error *);

    /* Blocks until bytes have come. Leaves `size` 0 after the transport's own time-out, which is
     * far longer than a round trip. */
    bool (*receive)(struct hd_transport *, uint8_t *bytes, size_t capacity, size_t *size,
                    struct hd_error *);

    void (*close)(struct hd_transport *);

    /* The device's memory where the host can reach it without the link, else NULL. */
    uint8_t *memory;
};

/* Loads a simulator plug-in and powers it up. Its time-out counts simulated cycles. */
struct hd_transport *hd_simulator_open(const char *plugin_path, const char *config_path,
                                       struct hd_error *error);

#endif
