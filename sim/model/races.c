#include "sim/model/races.h"

#include <stdlib.h>

#include "hw/abi/check.h"
#include "hw/config.h"

enum { PAGE_BYTES = 1024 };

struct record {
    uint32_t group, epoch;
    unsigned pc : 21, item : 9, kind : 2; /* Kind 0 is no access. */
    unsigned warp : 5, round : 27;
    uint32_t value;
};

/* The last write or atomic, the last read, and an earlier access that one of them does not follow.
 */
struct cell {
    struct record write, read, other;
};

/* A page has a cell for each word, until the first narrower access gives it one for each byte. */
struct page {
    struct cell *cells;
    uint32_t granule;
};

struct range {
    struct hd_watched_range bounds;
    struct page *pages; /* From the one that holds its first byte */
};

struct hd_races {
    struct hd_failure *failure;
    uint32_t fence_address, groups;
    struct {
        uint32_t group, epoch;
        bool fenced;
    } slots[HD_MAX_GROUPS];
    uint32_t rounds[HD_MAX_WARPS][HD_MAX_LANES]; /* The sub-group barriers that a lane has passed */
    bool found;
    struct hd_race first;
    size_t range_count;
    struct range ranges[];
};

static size_t page_count(struct hd_watched_range bounds) {
    return bounds.size / PAGE_BYTES + 2;
}

struct hd_races *hd_races_create(const struct hd_inspection *inspection,
                                 struct hd_failure *failure) {
    struct hd_races *races =
        calloc(1, sizeof *races + inspection->range_count * sizeof *races->ranges);
    if (!races)
        return NULL;
    races->failure = failure;
    races->fence_address = inspection->fence_address;
    for (; races->range_count < inspection->range_count; races->range_count++) {
        struct range *range = &races->ranges[races->range_count];
        range->bounds = inspection->ranges[races->range_count];
        if (!(range->pages = calloc(page_count(range->bounds), sizeof *range->pages))) {
            hd_races_destroy(races);
            return NULL;
        }
    }
    return races;
}

void hd_races_destroy(struct hd_races *races) {
    for (size_t i = 0; races && i < races->range_count; i++) {
        for (size_t page = 0; page < page_count(races->ranges[i].bounds); page++)
            free(races->ranges[i].pages[page].cells);
        free(races->ranges[i].pages);
    }
    free(races);
}

void hd_races_start_group(struct hd_races *races, unsigned slot) {
    races->slots[slot].group = races->groups++;
    races->slots[slot].epoch = 0;
    races->slots[slot].fenced = false;
}

void hd_races_pass_barrier(struct hd_races *races, unsigned slot) {
    races->slots[slot].epoch += races->slots[slot].fenced || !races->fence_address;
    races->slots[slot].fenced = false;
}

/* Where ranges overlap, the first has the bytes. */
static struct page *page_of(struct hd_races *races, uint32_t address) {
    for (size_t i = 0; i < races->range_count; i++) {
        struct range *range = &races->ranges[i];
        if (address - range->bounds.address < range->bounds.size)
            return &range->pages[address / PAGE_BYTES - range->bounds.address / PAGE_BYTES];
    }
    return NULL;
}

static bool refine(struct page *page, uint32_t granule) {
    struct cell *cells = calloc(PAGE_BYTES / granule, sizeof *cells);
    if (!cells)
        return false;
    for (uint32_t byte = 0; page->cells && byte < PAGE_BYTES; byte++) {
        struct cell *cell = &cells[byte];
        *cell = page->cells[byte / 4];
        cell->write.value = (uint8_t)(cell->write.value >> 8 * (byte % 4));
        cell->other.value = (uint8_t)(cell->other.value >> 8 * (byte % 4));
    }
    free(page->cells);
    *page = (struct page){cells, granule};
    return true;
}

static bool unordered(const struct record *earlier, const struct record *later) {
    bool same_round = earlier->warp != later->warp || earlier->round == later->round;
    return earlier->kind &&
           (earlier->group != later->group ||
            (earlier->epoch == later->epoch && earlier->item != later->item && same_round));
}

static bool clash(const struct record *earlier, const struct record *later) {
    return unordered(earlier, later) &&
           (earlier->kind != later->kind || earlier->value != later->value);
}

/* Returns the record that the access races with, or else notes the access. */
static const struct record *meet(struct cell *cell, const struct record *access) {
    const struct record *earlier[] = {&cell->write, &cell->read, &cell->other};
    for (size_t i = 0; i < sizeof earlier / sizeof *earlier; i++)
        if (clash(earlier[i], access))
            return earlier[i];
    struct record *last = access->kind == HD_CHECK_READ ? &cell->read : &cell->write;
    /* Another group's access is the one to keep, since no barrier will ever order it. */
    bool keeps_other = cell->other.kind && cell->other.group != access->group;
    if (unordered(last, access) && !keeps_other)
        cell->other = *last;
    *last = *access;
    return NULL;
}

static struct hd_race_access described(const struct record *record) {
    return (struct hd_race_access){record->pc, record->kind, record->group, record->item};
}

void hd_races_access(struct hd_races *races, const struct hd_watched_access *access) {
    races->slots[access->slot].fenced |= access->address == races->fence_address;
    uint32_t *round = &races->rounds[access->warp][access->lane];
    *round +=
        access->address == races->fence_address + offsetof(struct hd_check_header, sub_group_fence);
    struct page *page = races->found ? NULL : page_of(races, access->address);
    if (!page)
        return;
    uint32_t granule = access->bytes == 4 ? 4 : 1;
    if ((!page->cells || granule < page->granule) && !refine(page, granule)) {
        hd_fail(races->failure,
                "the host has no memory left to look for races; set HEDDLE_RACES=0");
        return;
    }
    struct record record = {races->slots[access->slot].group,
                            races->slots[access->slot].epoch,
                            access->pc,
                            access->item,
                            access->kind,
                            access->warp,
                            *round,
                            0};
    for (uint32_t byte = 0; byte < access->bytes && !races->found; byte += page->granule) {
        if (access->kind == HD_CHECK_WRITE)
            record.value =
                page->granule == 4 ? access->value : (uint8_t)(access->value >> 8 * byte);
        uint32_t address = access->address + byte;
        const struct record *conflict =
            meet(&page->cells[address % PAGE_BYTES / page->granule], &record);
        races->found = conflict != NULL;
        if (conflict)
            races->first =
                (struct hd_race){address, access->bytes, described(conflict), described(&record)};
    }
}

bool hd_races_first(const struct hd_races *races, struct hd_race *race) {
    if (races && races->found)
        *race = races->first;
    return races && races->found;
}
