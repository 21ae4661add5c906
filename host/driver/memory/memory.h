/* The devices' memory, and the bytes of buffers and images.
 *
 * A buffer object's bytes stay on the host until a kernel needs them, and then on that kernel's
 * device until something else needs the room. Apart from creating, releasing and freeing a buffer
 * object, all of this is for a thread with a reservation (reservation.h). */
#ifndef HEDDLE_DRIVER_MEMORY_MEMORY_H
#define HEDDLE_DRIVER_MEMORY_MEMORY_H

#include "host/driver/device.h"

struct hd_buffer_object;

/* `contents` may be NULL. Returns NULL when the host is out of memory. */
struct hd_buffer_object *hd_bo_create(size_t size, const void *contents, size_t contents_size);
size_t hd_bo_size(const struct hd_buffer_object *bo);

/* Only commands after `sequence` reuse a freed buffer object's room. Addresses, and so cycle
 * counts, then follow from the order of the application's calls and not from the timing of threads.
 */
void hd_bo_release_after(struct hd_buffer_object *bo, uint64_t sequence);
void hd_bo_free(struct hd_buffer_object *bo);

bool hd_bo_read(struct hd_buffer_object *bo, size_t offset, void *bytes, size_t size,
                struct hd_error *error);
bool hd_bo_write(struct hd_buffer_object *bo, size_t offset, const void *bytes, size_t size,
                 struct hd_error *error);

/* The ranges do not overlap. `device` does the work if it has the source. */
bool hd_bo_copy(struct hd_device *device, struct hd_buffer_object *to, size_t to_offset,
                struct hd_buffer_object *from, size_t from_offset, size_t size,
                struct hd_error *error);

/* The pattern's size is a power of two. */
bool hd_bo_fill(struct hd_buffer_object *bo, size_t offset, size_t size, const void *pattern,
                size_t pattern_size, struct hd_error *error);

/* Memory that one launch needs: a buffer object, or code, or else scratch space. */
struct hd_claim {
    struct hd_buffer_object *bo;
    uint64_t code_key; /* Code with the same key, which is not 0, is the same. */
    uint64_t size;
    bool only_read; /* The host's copy of the buffer object outlasts the launch. */

    uint32_t address, room; /* A buffer's room may end in padding. */
    uint32_t serial;        /* Counts the blocks that were placed before its own. */
    bool was_resident;
};

/* The least room that a claim takes, and the room that all claims of a launch may take. */
uint64_t hd_claimed_bytes(uint64_t size);
uint64_t hd_claimable_bytes(const struct hd_config *config);

/* Gives the claims addresses and brings their buffer objects to the open device, evicting whatever
 * is in the way. The addresses hold until the next call. */
bool hd_claim_memory(struct hd_device *device, struct hd_claim *claims, size_t count,
                     struct hd_error *error);

/* Forgets what the device is thought to hold, after a kernel that may have written anywhere. */
void hd_forget_code(struct hd_device *device);

#endif
