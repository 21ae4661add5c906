/* What buffer_object.c, which moves bytes, and memory.c, which places them, know of each other. */
#ifndef HEDDLE_DRIVER_MEMORY_BUFFER_OBJECT_H
#define HEDDLE_DRIVER_MEMORY_BUFFER_OBJECT_H

#include "host/driver/memory/memory.h"

#include <sys/queue.h>

/* With neither buffer object nor code, a block is garbage for the commands after `garbage_after`.
 */
struct hd_block {
    TAILQ_ENTRY(hd_block) by_use, by_expiry;
    struct hd_device *device;
    uint32_t address, size, serial;
    struct hd_buffer_object *bo;
    uint64_t code_key;
    uint64_t last_used, garbage_after; /* Sequence numbers of commands */
    bool lent;                         /* The command `last_used` may write it at any time. */
};

struct hd_buffer_object {
    size_t size;
    struct hd_block *block;           /* NULL while the bytes are only on the host */
    _Atomic(struct hd_device *) home; /* The block's device, for any thread to read */
    uint8_t *copy;                    /* The host's, in whole pages */
    /* For each page, whether the host's copy is up to date. An invalid page is in the block;
     * without a block, it has never been written and reads as zeros. */
    bool *valid;
    uint64_t released_after;
};

/* Gives a new block the buffer object's bytes. Those never written are zeroed, and not sent. */
bool hd_bo_upload(struct hd_buffer_object *bo, struct hd_error *error);

/* Completes the host's copy, so that the block can go. */
bool hd_bo_download(struct hd_buffer_object *bo, struct hd_error *error);

/* For when the block may have changed. */
void hd_bo_invalidate(struct hd_buffer_object *bo);

/* Gives a buffer object that has no block one on this device, if that evicts nothing. Sends no
 * bytes. */
bool hd_place_if_room(struct hd_device *device, struct hd_buffer_object *bo);

#endif
