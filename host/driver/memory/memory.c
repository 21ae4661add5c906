/* Where buffer objects, code and scratch space lie in a device's memory. */
#include "host/driver/memory/buffer_object.h"

#include "host/base/numbers.h"
#include "host/driver/memory/gaps.h"
#include "host/driver/memory/wipe.h"
#include "hw/abi/binary.h"

#include <pthread.h>
#include <stdlib.h>

enum { MAX_RESIDENT_KERNELS = 32 };
_Static_assert(HD_LIMIT_ALIGNMENT % HD_DATA_ALIGNMENT == 0, "one alignment serves every block");

/* Programs round their ranges up to a whole group, and then store a word for each work-item. */
enum { PADDING_BYTES = 4 * HD_MAX_GROUP_SIZE };

TAILQ_HEAD(block_list, hd_block);

struct hd_heap {
    struct hd_gaps *gaps;
    struct block_list by_use;    /* Every block, the one used longest ago first */
    struct block_list by_expiry; /* The garbage, by rising `garbage_after` */
    struct hd_block *code[MAX_RESIDENT_KERNELS];
    uint32_t placed;
    struct hd_usage usage, recorded_usage;
};

/* Keeps the freeing of a buffer object, which any thread does, apart from the moving of blocks. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A forked child may release buffers, and lacks the thread that was moving them. */
static void forget_lock(void) {
    pthread_mutex_init(&lock, NULL);
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_lock);
}

void hd_bo_release_after(struct hd_buffer_object *bo, uint64_t sequence) {
    pthread_mutex_lock(&lock);
    bo->released_after = sequence;
    pthread_mutex_unlock(&lock);
}

static void make_garbage(struct hd_block *block, uint64_t after) {
    struct block_list *garbage = &block->device->heap->by_expiry;
    block->bo = NULL;
    block->code_key = 0;
    block->garbage_after = after;
    /* Scratch space expires at once, and buffers mostly in the order in which they are freed. */
    struct hd_block *earlier = after ? TAILQ_LAST(garbage, block_list) : NULL;
    while (earlier && earlier->garbage_after > after)
        earlier = TAILQ_PREV(earlier, block_list, by_expiry);
    if (earlier)
        TAILQ_INSERT_AFTER(garbage, earlier, block, by_expiry);
    else
        TAILQ_INSERT_HEAD(garbage, block, by_expiry);
}

void hd_bo_free(struct hd_buffer_object *bo) {
    pthread_mutex_lock(&lock);
    if (bo->block)
        make_garbage(bo->block, bo->released_after);
    pthread_mutex_unlock(&lock);
    free(bo->copy);
    free(bo);
}

uint64_t hd_claimed_bytes(uint64_t size) {
    return hd_round_up(size, HD_LIMIT_ALIGNMENT);
}

uint64_t hd_claimable_bytes(const struct hd_config *config) {
    return config->memory_bytes - HD_WINDOW_FIRST_MAPPED;
}

static bool open_heap(struct hd_device *device) {
    if (device->heap)
        return true;
    struct hd_heap *heap = calloc(1, sizeof *heap);
    if (!heap || !(heap->gaps = hd_gaps_create(device->config.memory_bytes))) {
        free(heap);
        return false;
    }
    hd_gaps_give(heap->gaps, HD_WINDOW_FIRST_MAPPED, hd_claimable_bytes(&device->config));
    TAILQ_INIT(&heap->by_use);
    TAILQ_INIT(&heap->by_expiry);
    device->heap = heap;
    return true;
}

/* With a key of 0, a free place. NULL if there is none. */
static struct hd_block **find_code(struct hd_heap *heap, uint64_t key) {
    for (size_t i = 0; i < MAX_RESIDENT_KERNELS; i++)
        if ((heap->code[i] ? heap->code[i]->code_key : 0) == key)
            return &heap->code[i];
    return NULL;
}

static void remove_block(struct hd_block *block) {
    struct hd_heap *heap = block->device->heap;
    TAILQ_REMOVE(&heap->by_use, block, by_use);
    if (block->bo) {
        block->bo->block = NULL;
        block->bo->home = NULL;
    } else if (block->code_key) {
        *find_code(heap, block->code_key) = NULL;
    } else {
        TAILQ_REMOVE(&heap->by_expiry, block, by_expiry);
    }
    hd_gaps_give(heap->gaps, block->address, block->size);
    free(block);
}

static bool evict(struct hd_block *block, struct hd_error *error) {
    if (block->bo && !hd_bo_download(block->bo, error))
        return false;
    remove_block(block);
    return true;
}

static void collect_garbage(struct hd_device *device) {
    for (struct hd_block *block = TAILQ_FIRST(&device->heap->by_expiry), *next;
         block && block->garbage_after < device->sequence; block = next) {
        next = TAILQ_NEXT(block, by_expiry);
        remove_block(block);
    }
}

/* Done before new code is placed, so that its first launch finds the same gaps as its repeats. */
static void drop_surplus_code(struct hd_heap *heap) {
    if (find_code(heap, 0))
        return;
    struct hd_block *oldest = heap->code[0];
    for (size_t i = 1; i < MAX_RESIDENT_KERNELS; i++)
        if (heap->code[i]->last_used < oldest->last_used)
            oldest = heap->code[i];
    remove_block(oldest);
}

void hd_forget_code(struct hd_device *device) {
    struct hd_heap *heap = device->heap;
    if (!heap)
        return;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < MAX_RESIDENT_KERNELS; i++)
        if (heap->code[i])
            remove_block(heap->code[i]);
    for (struct hd_block *block = TAILQ_FIRST(&heap->by_use); block && device->unguarded;
         block = TAILQ_NEXT(block, by_use))
        if (block->bo)
            hd_bo_invalidate(block->bo);
    pthread_mutex_unlock(&lock);
}

static struct hd_block *find_resident(struct hd_device *device, const struct hd_claim *claim) {
    if (claim->bo)
        return claim->bo->home == device ? claim->bo->block : NULL;
    struct hd_block **code = claim->code_key ? find_code(device->heap, claim->code_key) : NULL;
    return code ? *code : NULL;
}

static void touch(struct hd_block *block) {
    TAILQ_REMOVE(&block->device->heap->by_use, block, by_use);
    TAILQ_INSERT_TAIL(&block->device->heap->by_use, block, by_use);
    block->last_used = block->device->sequence;
}

enum outcome { PLACED, NO_ROOM, FAILED };

/* Buffers take the lowest gap and all else the highest, which keeps code clear of overruns where
 * there are no segments, and leaves the middle of a board's memory unused. */
static enum outcome insert_block(struct hd_device *device, const struct hd_claim *claim,
                                 uint32_t padding, struct hd_block **placed) {
    struct hd_heap *heap = device->heap;
    struct hd_buffer_object *bo = claim->bo;
    uint64_t size = hd_claimed_bytes(claim->size) + (bo ? padding : 0);
    uint32_t address;
    if (!hd_gaps_take(heap->gaps, bo ? HD_LOWEST : HD_HIGHEST, size, &address))
        return NO_ROOM;
    struct hd_block *block = *placed = malloc(sizeof *block);
    if (!block) {
        hd_gaps_give(heap->gaps, address, size);
        return FAILED;
    }
    *block = (struct hd_block){.device = device,
                               .address = address,
                               .size = size,
                               .serial = bo ? heap->placed++ : 0,
                               .bo = bo,
                               .code_key = claim->code_key,
                               .last_used = device->sequence};
    TAILQ_INSERT_TAIL(&heap->by_use, block, by_use);
    if (bo) {
        bo->block = block;
        bo->home = device;
        heap->usage.bottom = hd_max(heap->usage.bottom, address + size);
        return PLACED;
    }
    if (claim->code_key)
        *find_code(heap, 0) = block;
    else
        make_garbage(block, 0);
    heap->usage.top = hd_max(heap->usage.top, device->config.memory_bytes - address);
    return PLACED;
}

static bool record_usage(struct hd_device *device, struct hd_error *error) {
    struct hd_usage now = device->heap->usage, before = device->heap->recorded_usage;
    device->heap->recorded_usage = now;
    return (now.bottom == before.bottom && now.top == before.top) ||
           hd_record_usage(device, now, error);
}

static uint32_t usual_padding(const struct hd_device *device) {
    return hd_has_segments(&device->config) ? PADDING_BYTES : 0;
}

bool hd_place_if_room(struct hd_device *device, struct hd_buffer_object *bo) {
    struct hd_claim claim = {.bo = bo, .size = bo->size};
    struct hd_block *block;
    pthread_mutex_lock(&lock);
    collect_garbage(device);
    bool placed = insert_block(device, &claim, usual_padding(device), &block) == PLACED;
    pthread_mutex_unlock(&lock);
    /* A link that fails here fails again when the bytes are sent. */
    record_usage(device, &(struct hd_error){0});
    return placed;
}

static enum outcome allocate(struct hd_device *device, const struct hd_claim *claim,
                             uint32_t padding, struct hd_block **block, struct hd_error *error) {
    struct hd_buffer_object *bo = claim->bo;
    if (bo && bo->block && !evict(bo->block, error))
        return FAILED;
    if (claim->code_key)
        drop_surplus_code(device->heap);
    enum outcome outcome;
    while ((outcome = insert_block(device, claim, padding, block)) == NO_ROOM) {
        struct hd_block *victim = TAILQ_FIRST(&device->heap->by_use);
        if (!victim || victim->last_used == device->sequence)
            return NO_ROOM;
        if (!evict(victim, error))
            return FAILED;
    }
    if (outcome == FAILED) {
        (void)HD_NO_MEMORY(error);
        return FAILED;
    }
    /* This takes long on a board, and nobody frees a buffer object that a command holds. */
    pthread_mutex_unlock(&lock);
    bool uploaded = record_usage(device, error) && (!bo || hd_bo_upload(bo, error));
    pthread_mutex_lock(&lock);
    return uploaded ? PLACED : FAILED;
}

/* A launch that needs nearly all of the memory goes without. */
static uint32_t affordable_padding(const struct hd_device *device, const struct hd_claim *claims,
                                   size_t count) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (claims[first].bo != claims[i].bo)
            first++;
        if (!claims[i].bo || first == i)
            bytes += hd_claimed_bytes(claims[i].size) + (claims[i].bo ? PADDING_BYTES : 0);
    }
    return bytes <= hd_claimable_bytes(&device->config) ? usual_padding(device) : 0;
}

static enum outcome place_all(struct hd_device *device, struct hd_claim *claims, size_t count,
                              struct hd_error *error) {
    for (size_t i = 0; i < count; i++) {
        struct hd_block *block = find_resident(device, &claims[i]);
        claims[i].was_resident = block != NULL;
        if (block)
            touch(block);
    }
    uint32_t padding = affordable_padding(device, claims, count);
    for (struct hd_claim *claim = claims; claim < claims + count; claim++) {
        struct hd_block *block = find_resident(device, claim);
        enum outcome outcome =
            block || !claim->size ? PLACED : allocate(device, claim, padding, &block, error);
        if (outcome != PLACED)
            return outcome;
        if (block) {
            claim->address = block->address;
            claim->room = block->size;
            claim->serial = block->serial;
        }
    }
    return PLACED;
}

static bool evict_all(struct hd_heap *heap, struct hd_error *error) {
    for (struct hd_block *block = TAILQ_FIRST(&heap->by_use), *next; block; block = next) {
        next = TAILQ_NEXT(block, by_use);
        if (!evict(block, error))
            return false;
    }
    return true;
}

static void lend(const struct hd_claim *claims, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (claims[i].bo)
            claims[i].bo->block->lent = false;
    for (size_t i = 0; i < count; i++) {
        struct hd_buffer_object *bo = claims[i].bo;
        if (bo && !claims[i].only_read) {
            bo->block->lent = true;
            hd_bo_invalidate(bo);
        }
    }
}

bool hd_claim_memory(struct hd_device *device, struct hd_claim *claims, size_t count,
                     struct hd_error *error) {
    if (!open_heap(device))
        return HD_NO_MEMORY(error);
    pthread_mutex_lock(&lock);
    collect_garbage(device);
    enum outcome outcome = place_all(device, claims, count, error);
    /* The launch's own blocks have fragmented the free memory. Evict them too, and place them again
     * end to end. */
    if (outcome == NO_ROOM)
        outcome = evict_all(device->heap, error) ? place_all(device, claims, count, error) : FAILED;
    if (outcome == PLACED)
        lend(claims, count);
    pthread_mutex_unlock(&lock);
    if (outcome == NO_ROOM)
        hd_error_format(error, "the launch does not fit the device's memory");
    return outcome == PLACED;
}
