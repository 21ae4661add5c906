/* The bytes of a storage. Writes go through to its block at once, and the host's copy spares the
 * link the pages that it has seen before: reading them again, and writing what they already hold.
 * The second needs a device on which no stray store can have changed them.
 */
#include "host/driver/storage.h"

#include "host/base/clock.h"
#include "host/base/numbers.h"
#include "host/driver/mover.h"
#include "host/profile/watch.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE = 64, RELAY_BYTES = 1 << 14 };
_Static_assert(HD_LIMIT_ALIGNMENT % PAGE == 0, "a block holds whole pages");

static size_t page_count(size_t bytes) {
    return hd_divide_up(bytes, PAGE);
}

struct hd_storage *hd_storage_create(size_t size, const void *contents, size_t contents_size) {
    struct hd_storage *storage = malloc(sizeof *storage);
    uint8_t *copy = calloc(page_count(size), PAGE + sizeof(bool));
    if (!storage || !copy) {
        free(storage);
        free(copy);
        return NULL;
    }
    *storage = (struct hd_storage){
        .size = size, .copy = copy, .known = (bool *)(copy + page_count(size) * PAGE)};
    if (contents)
        hd_storage_write(storage, 0, contents, contents_size, NULL);
    return storage;
}

size_t hd_storage_size(const struct hd_storage *storage) {
    return storage->size;
}

void hd_storage_distrust(struct hd_storage *storage) {
    memset(storage->known, false, page_count(storage->size));
}

static void distrust_if_lent(struct hd_storage *storage) {
    const struct hd_block *block = storage->block;
    if (block->lent && block->last_used == block->device->ticket)
        hd_storage_distrust(storage);
}

/* The end of the run of pages that are as known as the first. */
static size_t run_end(const struct hd_storage *storage, size_t first, size_t end) {
    const bool *other = memchr(storage->known + first, !storage->known[first], end - first);
    return other ? (size_t)(other - storage->known) : end;
}

static bool send(struct hd_storage *storage, size_t from, size_t to, struct hd_error *error) {
    const struct hd_block *block = storage->block;
    if (from == to)
        return true;
    uint64_t started = hd_now_ns();
    if (!hd_device_store(block->device, block->address + from, storage->copy + from, to - from,
                         error))
        return false;
    hd_watch_transfer(block->device, true, to - from, started);
    return true;
}

static bool fetch(struct hd_storage *storage, size_t first, size_t end, struct hd_error *error) {
    const struct hd_block *block = storage->block;
    for (size_t next; first < end; first = next) {
        next = run_end(storage, first, end);
        if (storage->known[first])
            continue;
        uint64_t started = hd_now_ns();
        if (!hd_link_load(block->device->link, block->address + first * PAGE,
                          storage->copy + first * PAGE, (next - first) * PAGE, error))
            return false;
        hd_watch_transfer(block->device, false, (next - first) * PAGE, started);
        memset(storage->known + first, true, next - first);
    }
    return true;
}

/* One stretch of zeros covers all pages that were never written, since each costs a board a launch.
 */
static bool upload_pages(struct hd_storage *storage, size_t first, size_t end,
                         struct hd_error *error) {
    const struct hd_block *block = storage->block;
    if (first >= end)
        return true;
    const bool *lowest = memchr(storage->known + first, false, end - first);
    const bool *highest = memrchr(storage->known + first, false, end - first);
    if (lowest && !hd_device_zero(block->device, block->address + (lowest - storage->known) * PAGE,
                                  (highest - lowest + 1) * PAGE, error))
        return false;
    for (size_t from = first, next; from < end; from = next) {
        next = run_end(storage, from, end);
        if (storage->known[from] && !send(storage, from * PAGE, next * PAGE, error))
            return false;
    }
    memset(storage->known + first, true, end - first);
    return true;
}

bool hd_storage_upload(struct hd_storage *storage, struct hd_error *error) {
    return upload_pages(storage, 0, page_count(storage->size), error);
}

bool hd_storage_download(struct hd_storage *storage, struct hd_error *error) {
    return fetch(storage, 0, page_count(storage->size), error);
}

bool hd_storage_read(struct hd_storage *storage, size_t offset, void *bytes, size_t size,
                     struct hd_error *error) {
    if (storage->block && size) {
        if (!fetch(storage, offset / PAGE, page_count(offset + size), error))
            return false;
        distrust_if_lent(storage);
    }
    memcpy(bytes, storage->copy + offset, size);
    return true;
}

/* Sends runs of changed pages. A page that the host knows only in part goes by the byte. */
static bool write_through(struct hd_storage *storage, size_t offset, const uint8_t *bytes,
                          size_t size, struct hd_error *error) {
    size_t run_from = 0, run_to = 0;
    for (size_t from = offset, to; from < offset + size; from = to) {
        size_t page = from / PAGE, page_from = page * PAGE, page_to = page_from + PAGE;
        to = hd_min(page_to, offset + size);
        const uint8_t *part = bytes + (from - offset);
        if (storage->known[page] && !storage->block->device->unguarded &&
            memcmp(storage->copy + from, part, to - from) == 0)
            continue;
        memcpy(storage->copy + from, part, to - from);
        bool known = storage->known[page] |=
            from == page_from && to == hd_min(page_to, storage->size);
        if ((known ? page_from : from) != run_to) {
            if (!send(storage, run_from, run_to, error))
                return false;
            run_from = known ? page_from : from;
        }
        run_to = known ? page_to : to;
    }
    distrust_if_lent(storage);
    return send(storage, run_from, run_to, error);
}

bool hd_storage_write(struct hd_storage *storage, size_t offset, const void *bytes, size_t size,
                      struct hd_error *error) {
    if (storage->block)
        return write_through(storage, offset, bytes, size, error);
    memcpy(storage->copy + offset, bytes, size);
    if (size)
        memset(storage->known + offset / PAGE, true, page_count(offset + size) - offset / PAGE);
    return true;
}

static void distrust_pages(struct hd_storage *storage, size_t first, size_t end) {
    if (first < end)
        memset(storage->known + first, false, end - first);
}

static bool is_on(const struct hd_storage *storage, const struct hd_device *device) {
    return storage->block && storage->block->device == device;
}

bool hd_storage_copy(struct hd_device *device, struct hd_storage *to, size_t to_offset,
                     struct hd_storage *from, size_t from_offset, size_t size,
                     struct hd_error *error) {
    bool worth_a_launch = size >= HD_MIN_MOVE_BYTES && is_on(from, device);
    if (worth_a_launch && !to->block && hd_place_if_room(device, to)) {
        /* The pages that the copy covers need nothing else. */
        if (!upload_pages(to, 0, page_count(to_offset), error) ||
            !upload_pages(to, (to_offset + size) / PAGE, page_count(to->size), error))
            return false;
    }
    if (worth_a_launch && is_on(to, device)) {
        distrust_pages(to, to_offset / PAGE, page_count(to_offset + size));
        return hd_device_copy(device, to->block->address + to_offset,
                              from->block->address + from_offset, size, error);
    }
    uint8_t relay[RELAY_BYTES];
    for (size_t done = 0; done < size; done += RELAY_BYTES) {
        size_t part = hd_min(size - done, RELAY_BYTES);
        if (!hd_storage_read(from, from_offset + done, relay, part, error) ||
            !hd_storage_write(to, to_offset + done, relay, part, error))
            return false;
    }
    return true;
}

bool hd_storage_fill(struct hd_storage *storage, size_t offset, size_t size, const void *pattern,
                     size_t pattern_size, struct hd_error *error) {
    /* Each piece costs a board one launch. */
    size_t piece = hd_min(size, 1 << 20);
    uint8_t *bytes = malloc(piece + 1);
    if (!bytes)
        return HD_NO_MEMORY(error);
    for (size_t i = 0; i < piece; i++)
        bytes[i] = ((const uint8_t *)pattern)[i & (pattern_size - 1)];
    bool fine = true;
    for (size_t done = 0; fine && done < size; done += piece)
        fine = hd_storage_write(storage, offset + done, bytes, hd_min(size - done, piece), error);
    free(bytes);
    return fine;
}
