/* The bytes of a buffer object. The host's copy is a write-through cache of the block on the
 * device, with a valid flag for each page. A valid page is not read over the link again. Nor is a
 * write sent that leaves it unchanged, unless a stray store may have reached the block. */
#include "host/driver/memory/buffer_object.h"

#include "host/base/clock.h"
#include "host/base/numbers.h"
#include "host/driver/hooks.h"
#include "host/driver/memory/blit.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE = 64, RELAY_BYTES = 1 << 14 };
_Static_assert(HD_LIMIT_ALIGNMENT % PAGE == 0, "a block holds whole pages");

static size_t page_count(size_t bytes) {
    return hd_divide_up(bytes, PAGE);
}

struct hd_buffer_object *hd_bo_create(size_t size, const void *contents, size_t contents_size) {
    struct hd_buffer_object *bo = malloc(sizeof *bo);
    uint8_t *copy = calloc(page_count(size), PAGE + sizeof(bool));
    if (!bo || !copy) {
        free(bo);
        free(copy);
        return NULL;
    }
    *bo = (struct hd_buffer_object){
        .size = size, .copy = copy, .valid = (bool *)(copy + page_count(size) * PAGE)};
    if (contents)
        hd_bo_write(bo, 0, contents, contents_size, NULL);
    return bo;
}

size_t hd_bo_size(const struct hd_buffer_object *bo) {
    return bo->size;
}

void hd_bo_invalidate(struct hd_buffer_object *bo) {
    memset(bo->valid, false, page_count(bo->size));
}

static void invalidate_if_lent(struct hd_buffer_object *bo) {
    const struct hd_block *block = bo->block;
    if (block->lent && block->last_used == block->device->sequence)
        hd_bo_invalidate(bo);
}

/* The end of the run of pages that are as valid as the first. */
static size_t run_end(const struct hd_buffer_object *bo, size_t first, size_t end) {
    const bool *other = memchr(bo->valid + first, !bo->valid[first], end - first);
    return other ? (size_t)(other - bo->valid) : end;
}

static bool send(struct hd_buffer_object *bo, size_t from, size_t to, struct hd_error *error) {
    const struct hd_block *block = bo->block;
    if (from == to)
        return true;
    uint64_t started = hd_now_ns();
    if (!hd_blit_store(block->device, block->address + from, bo->copy + from, to - from, error))
        return false;
    hd_notify_transfer(block->device, true, to - from, started);
    return true;
}

static bool fetch(struct hd_buffer_object *bo, size_t first, size_t end, struct hd_error *error) {
    const struct hd_block *block = bo->block;
    for (size_t next; first < end; first = next) {
        next = run_end(bo, first, end);
        if (bo->valid[first])
            continue;
        uint64_t started = hd_now_ns();
        if (!hd_link_load(block->device->link, block->address + first * PAGE,
                          bo->copy + first * PAGE, (next - first) * PAGE, error))
            return false;
        hd_notify_transfer(block->device, false, (next - first) * PAGE, started);
        memset(bo->valid + first, true, next - first);
    }
    return true;
}

/* One stretch of zeros covers all pages that were never written, since each costs a board a launch.
 */
static bool upload_pages(struct hd_buffer_object *bo, size_t first, size_t end,
                         struct hd_error *error) {
    const struct hd_block *block = bo->block;
    if (first >= end)
        return true;
    const bool *lowest = memchr(bo->valid + first, false, end - first);
    const bool *highest = memrchr(bo->valid + first, false, end - first);
    if (lowest && !hd_blit_zero(block->device, block->address + (lowest - bo->valid) * PAGE,
                                (highest - lowest + 1) * PAGE, error))
        return false;
    for (size_t from = first, next; from < end; from = next) {
        next = run_end(bo, from, end);
        if (bo->valid[from] && !send(bo, from * PAGE, next * PAGE, error))
            return false;
    }
    memset(bo->valid + first, true, end - first);
    return true;
}

bool hd_bo_upload(struct hd_buffer_object *bo, struct hd_error *error) {
    return upload_pages(bo, 0, page_count(bo->size), error);
}

bool hd_bo_download(struct hd_buffer_object *bo, struct hd_error *error) {
    return fetch(bo, 0, page_count(bo->size), error);
}

bool hd_bo_read(struct hd_buffer_object *bo, size_t offset, void *bytes, size_t size,
                struct hd_error *error) {
    if (bo->block && size) {
        if (!fetch(bo, offset / PAGE, page_count(offset + size), error))
            return false;
        invalidate_if_lent(bo);
    }
    memcpy(bytes, bo->copy + offset, size);
    return true;
}

/* Sends runs of changed pages. Of a page that stays invalid, only the written bytes are sent. */
static bool write_through(struct hd_buffer_object *bo, size_t offset, const uint8_t *bytes,
                          size_t size, struct hd_error *error) {
    size_t run_from = 0, run_to = 0;
    for (size_t from = offset, to; from < offset + size; from = to) {
        size_t page = from / PAGE, page_from = page * PAGE, page_to = page_from + PAGE;
        to = hd_min(page_to, offset + size);
        const uint8_t *part = bytes + (from - offset);
        if (bo->valid[page] && !bo->block->device->unguarded &&
            memcmp(bo->copy + from, part, to - from) == 0)
            continue;
        memcpy(bo->copy + from, part, to - from);
        bool valid = bo->valid[page] |= from == page_from && to == hd_min(page_to, bo->size);
        if ((valid ? page_from : from) != run_to) {
            if (!send(bo, run_from, run_to, error))
                return false;
            run_from = valid ? page_from : from;
        }
        run_to = valid ? page_to : to;
    }
    invalidate_if_lent(bo);
    return send(bo, run_from, run_to, error);
}

bool hd_bo_write(struct hd_buffer_object *bo, size_t offset, const void *bytes, size_t size,
                 struct hd_error *error) {
    if (bo->block)
        return write_through(bo, offset, bytes, size, error);
    memcpy(bo->copy + offset, bytes, size);
    if (size)
        memset(bo->valid + offset / PAGE, true, page_count(offset + size) - offset / PAGE);
    return true;
}

static void invalidate_pages(struct hd_buffer_object *bo, size_t first, size_t end) {
    if (first < end)
        memset(bo->valid + first, false, end - first);
}

static bool is_on(const struct hd_buffer_object *bo, const struct hd_device *device) {
    return bo->block && bo->block->device == device;
}

bool hd_bo_copy(struct hd_device *device, struct hd_buffer_object *to, size_t to_offset,
                struct hd_buffer_object *from, size_t from_offset, size_t size,
                struct hd_error *error) {
    bool worth_a_launch = size >= HD_MIN_BLIT_BYTES && is_on(from, device);
    if (worth_a_launch && !to->block && hd_place_if_room(device, to)) {
        /* The pages that the copy covers need nothing else. */
        if (!upload_pages(to, 0, page_count(to_offset), error) ||
            !upload_pages(to, (to_offset + size) / PAGE, page_count(to->size), error))
            return false;
    }
    if (worth_a_launch && is_on(to, device)) {
        invalidate_pages(to, to_offset / PAGE, page_count(to_offset + size));
        return hd_blit_copy(device, to->block->address + to_offset,
                            from->block->address + from_offset, size, error);
    }
    uint8_t relay[RELAY_BYTES];
    for (size_t done = 0; done < size; done += RELAY_BYTES) {
        size_t part = hd_min(size - done, RELAY_BYTES);
        if (!hd_bo_read(from, from_offset + done, relay, part, error) ||
            !hd_bo_write(to, to_offset + done, relay, part, error))
            return false;
    }
    return true;
}

bool hd_bo_fill(struct hd_buffer_object *bo, size_t offset, size_t size, const void *pattern,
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
        fine = hd_bo_write(bo, offset + done, bytes, hd_min(size - done, piece), error);
    free(bytes);
    return fine;
}
