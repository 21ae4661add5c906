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

enum { HD_INTERFACE_BYTES = 16 };

struct hd_ethernet_health {
    enum {
        HD_ETHERNET_ABSENT, /* From the bitstream */
        HD_ETHERNET_OFF,
        HD_ETHERNET_NO_CABLE,
        HD_ETHERNET_NO_INTERFACE,
        HD_ETHERNET_NO_ANSWER,
        HD_ETHERNET_IN_USE,
        HD_ETHERNET_LOST,
    } state;
    char interface[HD_INTERFACE_BYTES]; /* The host's, once the board has answered */
    uint32_t megabits;                  /* In a second, of the board's PHY */
    uint64_t retries;                   /* Datagrams that were sent again */
};

struct hd_link_health {
    uint32_t baud;    /* 0 without a serial line */
    uint64_t retries; /* Times that a frame was lost or damaged */
    struct hd_ethernet_health ethernet;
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

/* ---- For Ethernet, which takes the transport's place while its state is HD_ETHERNET_IN_USE ----
 */

struct hd_fast_path {
    /* A write has a source, and a read or a wait a destination. */
    bool (*transfer)(struct hd_fast_path *, uint32_t operation, uint32_t address,
                     const void *source, void *destination, size_t count, struct hd_error *);
    void (*close)(struct hd_fast_path *);
};

/* The link closes it. */
void hd_link_set_fast_path(struct hd_link *link, struct hd_fast_path *path);
struct hd_ethernet_health *hd_link_ethernet(struct hd_link *link);

/* These always use the transport. `operation` is HD_LINK_READ or HD_LINK_WAIT. */
bool hd_link_write_frames(struct hd_link *link, uint32_t address, const void *words, size_t count,
                          struct hd_error *error);
bool hd_link_fetch_frames(struct hd_link *link, uint8_t operation, uint32_t address, void *words,
                          size_t count, struct hd_error *error);

#endif
