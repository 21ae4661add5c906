/* Where storages, code and scratch space lie in a device's memory. */
#include "host/driver/storage.h"

#include "host/base/numbers.h"
#include "hw/binary.h"

#include <pthread.h>
#include <stdlib.h>

enum { MAX_RESIDENT_KERNELS = 32 };
_Static_assert(HD_LIMIT_ALIGNMENT % HD_DATA_ALIGNMENT == 0, "one alignment serves every block");

/* Keeps the freeing of a storage, which any thread does, apart from the moving of blocks. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A forked child may release buffers, and lacks the thread that was moving them. */
static void forget_lock(void) {
    pthread_mutex_init(&lock, NULL);
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_lock);
}

void hd_storage_release_after(struct hd_storage *storage, uint64_t ticket) {
    pthread_mutex_lock(&lock);
    storage->released_after = ticket;
    pthread_mutex_unlock(&lock);
}

void hd_storage_free(struct hd_storage *storage) {
    pthread_mutex_lock(&lock);
    if (storage->block) {
        storage->block->storage = NULL;
        storage->block->garbage_after = storage->released_after;
    }
    pthread_mutex_unlock(&lock);
    free(storage->copy);
    free(storage);
}

uint64_t hd_claimed_bytes(uint64_t size) {
    return hd_round_up(size, HD_LIMIT_ALIGNMENT);
}

uint64_t hd_claimable_bytes(const struct hd_config *config) {
    return config->memory_bytes - HD_WINDOW_FIRST_MAPPED;
}

static void remove_block(struct hd_block **place) {
    struct hd_block *block = *place;
    *place = block->next;
    if (block->storage) {
        block->storage->block = NULL;
        block->storage->home = NULL;
    }
    free(block);
}

static bool evict(struct hd_block *block, struct hd_error *error) {
    if (block->storage && !hd_storage_download(block->storage, error))
        return false;
    struct hd_block **place = &block->device->blocks;
    while (*place != block)
        place = &(*place)->next;
    remove_block(place);
    return true;
}

static void collect_garbage(struct hd_device *device) {
    for (struct hd_block **place = &device->blocks; *place;) {
        struct hd_block *block = *place;
        if (!block->storage && !block->code_key && block->garbage_after < device->ticket)
            remove_block(place);
        else
            place = &block->next;
    }
}

/* Done before new code is placed, so that its first launch finds the same gaps as its repeats. */
static void drop_surplus_code(struct hd_device *device) {
    struct hd_block **oldest = NULL;
    size_t kernels = 0;
    for (struct hd_block **place = &device->blocks; *place; place = &(*place)->next)
        if ((*place)->code_key && (!kernels++ || (*place)->last_used < (*oldest)->last_used))
            oldest = place;
    if (kernels >= MAX_RESIDENT_KERNELS)
        remove_block(oldest);
}

void hd_forget_code(struct hd_device *device) {
    pthread_mutex_lock(&lock);
    for (struct hd_block *block = device->blocks; block; block = block->next) {
        block->code_key = 0;
        if (block->storage)
            hd_storage_distrust(block->storage);
    }
    pthread_mutex_unlock(&lock);
}

static struct hd_block *find_resident(struct hd_device *device, const struct hd_claim *claim) {
    if (claim->storage)
        return claim->storage->block && claim->storage->block->device == device
                   ? claim->storage->block
                   : NULL;
    for (struct hd_block *block = device->blocks; block && claim->code_key; block = block->next)
        if (block->code_key == claim->code_key)
            return block;
    return NULL;
}

/* Buffers take the lowest gap and all else the highest, which keeps code clear of overruns. */
static struct hd_block **find_gap(struct hd_device *device, const struct hd_claim *claim,
                                  uint32_t *address) {
    uint64_t size = hd_claimed_bytes(claim->size);
    struct hd_block **found = NULL;
    uint32_t start = HD_WINDOW_FIRST_MAPPED;
    for (struct hd_block **place = &device->blocks;; place = &(*place)->next) {
        uint32_t end = *place ? (*place)->address : device->config.memory_bytes;
        if (end - start >= size) {
            found = place;
            *address = claim->storage ? start : (uint32_t)(end - size);
        }
        if (!*place || (found && claim->storage))
            return found;
        start = end + (*place)->size;
    }
}

static struct hd_block *least_recently_used(struct hd_device *device) {
    struct hd_block *oldest = NULL;
    for (struct hd_block *block = device->blocks; block; block = block->next)
        if (block->last_used < (oldest ? oldest->last_used : device->ticket))
            oldest = block;
    return oldest;
}

static bool insert_block(struct hd_device *device, struct hd_block **place,
                         const struct hd_claim *claim) {
    struct hd_block *block = malloc(sizeof *block);
    if (!block)
        return false;
    *block = (struct hd_block){.next = *place,
                               .device = device,
                               .address = claim->address,
                               .size = (uint32_t)hd_claimed_bytes(claim->size),
                               .storage = claim->storage,
                               .code_key = claim->code_key,
                               .last_used = device->ticket};
    *place = block;
    if (claim->storage) {
        claim->storage->block = block;
        claim->storage->home = device;
    }
    return true;
}

bool hd_place_if_room(struct hd_device *device, struct hd_storage *storage) {
    struct hd_claim claim = {.storage = storage, .size = storage->size};
    pthread_mutex_lock(&lock);
    collect_garbage(device);
    struct hd_block **place = find_gap(device, &claim, &claim.address);
    bool placed = place && insert_block(device, place, &claim);
    pthread_mutex_unlock(&lock);
    return placed;
}

enum outcome { PLACED, NO_ROOM, FAILED };

static enum outcome allocate(struct hd_device *device, struct hd_claim *claim,
                             struct hd_error *error) {
    struct hd_storage *storage = claim->storage;
    if (storage && storage->block && !evict(storage->block, error))
        return FAILED;
    if (claim->code_key)
        drop_surplus_code(device);
    struct hd_block **place;
    while (!(place = find_gap(device, claim, &claim->address))) {
        struct hd_block *victim = least_recently_used(device);
        if (!victim)
            return NO_ROOM;
        if (!evict(victim, error))
            return FAILED;
    }
    if (!insert_block(device, place, claim)) {
        (void)HD_NO_MEMORY(error);
        return FAILED;
    }
    /* This takes long on a board, and nobody frees a storage that a command holds. */
    pthread_mutex_unlock(&lock);
    bool uploaded = !storage || hd_storage_upload(storage, error);
    pthread_mutex_lock(&lock);
    return uploaded ? PLACED : FAILED;
}

static enum outcome place_all(struct hd_device *device, struct hd_claim *claims, size_t count,
                              struct hd_error *error) {
    for (size_t i = 0; i < count; i++) {
        struct hd_block *block = find_resident(device, &claims[i]);
        claims[i].was_resident = block != NULL;
        if (block)
            block->last_used = device->ticket;
    }
    enum outcome outcome = PLACED;
    for (size_t i = 0; i < count && outcome == PLACED; i++) {
        const struct hd_block *block = find_resident(device, &claims[i]);
        claims[i].address = block ? block->address : 0;
        if (!block && claims[i].size)
            outcome = allocate(device, &claims[i], error);
    }
    return outcome;
}

static void lend(const struct hd_claim *claims, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (claims[i].storage)
            claims[i].storage->block->lent = false;
    for (size_t i = 0; i < count; i++) {
        struct hd_storage *storage = claims[i].storage;
        if (storage && !claims[i].only_read) {
            storage->block->lent = true;
            hd_storage_distrust(storage);
        }
    }
}

bool hd_claim_memory(struct hd_device *device, struct hd_claim *claims, size_t count,
                     struct hd_error *error) {
    pthread_mutex_lock(&lock);
    collect_garbage(device);
    enum outcome outcome = place_all(device, claims, count, error);
    if (outcome == NO_ROOM) {
        /* The launch's own blocks split the free memory. In an empty one they lie end to end. */
        while (device->blocks && evict(device->blocks, error)) {
        }
        outcome = device->blocks ? FAILED : place_all(device, claims, count, error);
    }
    if (outcome == PLACED)
        lend(claims, count);
    pthread_mutex_unlock(&lock);
    if (outcome == NO_ROOM)
        hd_error_format(error, "the launch does not fit the device's memory");
    return outcome == PLACED;
}
