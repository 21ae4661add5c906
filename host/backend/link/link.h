/* The host's end of docs/reference/link.md. One thread at a time uses a link; after an error it
 * stays failed.
 */
#ifndef HEDDLE_BACKEND_LINK_LINK_H
#define HEDDLE_BACKEND_LINK_LINK_H

#include "host/backend/link/transport.h"

struct hd_link;

/* What was on the line when a link did not open. */
enum hd_heard { HD_HEARD_ERROR, HD_HEARD_NOTHING, HD_HEARD_NOISE };

/* Takes the transport over, even when it fails. `heard` may be NULL. */
struct hd_link *hd_link_open(struct hd_transport *transport, enum hd_heard *heard,
                             struct hd_error *error);
void hd_link_close(struct hd_link *link);

/* From now on no read or wait succeeds once the device has been reset, or claimed by another link.
 */
bool hd_link_claim(struct hd_link *link, struct hd_error *error);

struct hd_link_health {
    uint32_t baud;    /* 0 without a serial line */
    uint64_t retries; /* Times that a frame was lost or damaged */
};

struct hd_link_health hd_link_health(const struct hd_link *link);

const struct hd_transport *hd_link_transport(const struct hd_link *link);

static inline uint8_t *hd_link_memory(const struct hd_link *link) {
    return hd_link_transport(link)->memory;
}

/* Copies the words, and may return before the device has them. */
bool hd_link_write(struct hd_link *link, uint32_t address, const void *words, size_t count,
                   struct hd_error *error);

/* These return once every earlier write has taken effect. A wait reads at most one frame's words,
 * and also ends at the transport's time-out. */
bool hd_link_read(struct hd_link *link, uint32_t address, void *words, size_t count,
                  struct hd_error *error);
bool hd_link_wait(struct hd_link *link, uint32_t address, void *words, size_t count,
                  struct hd_error *error);

/* Memory at any address and of any size, directly where the transport allows it. */
bool hd_link_load(struct hd_link *link, uint32_t address, void *bytes, size_t size,
                  struct hd_error *error);
bool hd_link_store(struct hd_link *link, uint32_t address, const void *bytes, size_t size,
                   struct hd_error *error);

#endif
