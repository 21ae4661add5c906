/* Each region starts in the segments at its own address, which it shares with its neighbours, and
 * then moves to segments that no other has. Those that can be written choose first, and among them
 * the last, which are the kernel's arguments. */
#include "host/driver/memory/segments.h"

#include "host/base/numbers.h"

/* Buffers that were placed one after another get segments this far apart. So an index that is off
 * by a multiple of the memory's size usually meets an unmapped one. */
enum { STRIDE = 11 };

static uint32_t first_segment(uint32_t pointer) {
    return pointer / HD_SEGMENT_BYTES;
}

static uint32_t segment_count(const struct hd_region *region) {
    return first_segment(region->address + region->size - 1) - first_segment(region->address) + 1;
}

static void count_user(int users[HD_SEGMENT_COUNT], const struct hd_region *region, int change) {
    for (uint32_t i = 0; i < segment_count(region); i++)
        users[first_segment(region->pointer) + i] += change;
}

static bool are_free(const int users[HD_SEGMENT_COUNT], uint32_t first, uint32_t count) {
    for (uint32_t segment = first; segment < first + count; segment++)
        if (segment >= HD_SEGMENT_COUNT || users[segment])
            return false;
    return true;
}

static void move_to_own_segments(int users[HD_SEGMENT_COUNT], struct hd_region *region) {
    count_user(users, region, -1);
    for (uint32_t i = 1; i <= HD_SEGMENT_COUNT; i++) {
        uint32_t segment = (region->serial + i) * STRIDE % HD_SEGMENT_COUNT;
        /* Segment 0 starts with the null page. */
        if (segment && are_free(users, segment, segment_count(region))) {
            region->pointer = segment * HD_SEGMENT_BYTES + region->address % HD_SEGMENT_BYTES;
            break;
        }
    }
    count_user(users, region, 1);
}

/* The largest region that holds all of `part`: itself, the same buffer given again, or a
 * sub-buffer's parent. Their pointers then compare as their bytes lie. */
static struct hd_region *container_of(struct hd_region *regions, size_t count,
                                      const struct hd_region *part) {
    struct hd_region *largest = NULL;
    for (struct hd_region *region = regions; region < regions + count; region++)
        if (part->address >= region->address &&
            hd_within(part->address - region->address, part->size, region->size) &&
            (!largest || region->size > largest->size))
            largest = region;
    return largest;
}

static bool stands_alone(struct hd_region *regions, size_t count, size_t index) {
    return regions[index].size && container_of(regions, count, &regions[index]) == &regions[index];
}

static bool shares_a_segment(const int users[HD_SEGMENT_COUNT], const struct hd_region *region) {
    uint32_t first = first_segment(region->pointer);
    return users[first] > 1 || users[first + segment_count(region) - 1] > 1;
}

/* Large buffers can leave each other no run of segments to move to, though they would fit end to
 * end. Changes nothing unless `apply`, and returns whether they do. */
static bool pack(struct hd_region *regions, size_t count, bool apply) {
    int users[HD_SEGMENT_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        if (regions[i].pinned && stands_alone(regions, count, i))
            count_user(users, &regions[i], 1);
    uint32_t next = 1;
    for (size_t i = 0; i < count; i++) {
        if (regions[i].pinned || !stands_alone(regions, count, i))
            continue;
        while (!are_free(users, next, segment_count(&regions[i])))
            if (++next >= HD_SEGMENT_COUNT)
                return false;
        if (apply)
            regions[i].pointer = next * HD_SEGMENT_BYTES + regions[i].address % HD_SEGMENT_BYTES;
        next += segment_count(&regions[i]);
    }
    return true;
}

static void choose_pointers(struct hd_region *regions, size_t count) {
    int users[HD_SEGMENT_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        if (stands_alone(regions, count, i))
            count_user(users, &regions[i], 1);
        else if (regions[i].size)
            container_of(regions, count, &regions[i])->writable |= regions[i].writable;
    }
    for (int writable = 1; writable >= 0; writable--)
        for (size_t i = count; i-- > 0;)
            if (regions[i].writable == writable && !regions[i].pinned &&
                stands_alone(regions, count, i))
                move_to_own_segments(users, &regions[i]);
    bool is_crowded = false;
    for (size_t i = 0; i < count; i++)
        is_crowded |= regions[i].writable && !regions[i].pinned &&
                      stands_alone(regions, count, i) && shares_a_segment(users, &regions[i]);
    if (is_crowded && pack(regions, count, false))
        pack(regions, count, true);
    for (size_t i = 0; i < count; i++) {
        const struct hd_region *container = container_of(regions, count, &regions[i]);
        if (regions[i].size)
            regions[i].pointer = container->pointer + (regions[i].address - container->address);
    }
}

/* Returns false if a segment was widened, and so may let stores reach what lies between. */
static bool add_to_table(struct hd_words *table, const struct hd_region *region) {
    bool exact = true;
    uint32_t end = region->address + region->size;
    for (uint32_t i = 0; i < segment_count(region); i++) {
        uint32_t *words = &table->values[(first_segment(region->pointer) + i) * HD_SEGMENT_WORDS];
        uint32_t origin = (first_segment(region->address) + i) * HD_SEGMENT_BYTES;
        uint32_t first = hd_max(region->address, origin) + HD_SEGMENT_MAPPED;
        uint32_t limit = hd_min(end - origin, HD_SEGMENT_BYTES);
        bool had_stores = words[HD_SEGMENT_LIMIT] != 0;
        if (region->writable) {
            exact &= !had_stores;
            words[HD_SEGMENT_FIRST] = had_stores ? hd_min(words[HD_SEGMENT_FIRST], first) : first;
            words[HD_SEGMENT_LIMIT] = hd_max(words[HD_SEGMENT_LIMIT], limit);
        } else if (!had_stores) {
            words[HD_SEGMENT_FIRST] = origin + HD_SEGMENT_MAPPED;
        }
    }
    return exact;
}

/* A stencil reads the row before its first, which for a low buffer lies in the segment below. */
static void allow_reads_below(struct hd_words *table, const struct hd_region *region) {
    uint32_t segment = first_segment(region->pointer);
    if (segment && !table->values[(segment - 1) * HD_SEGMENT_WORDS + HD_SEGMENT_FIRST])
        table->values[(segment - 1) * HD_SEGMENT_WORDS + HD_SEGMENT_FIRST] = HD_SEGMENT_MAPPED;
}

bool hd_map_regions(struct hd_device *device, struct hd_region *regions, size_t count,
                    struct hd_error *error) {
    for (size_t i = 0; i < count; i++)
        regions[i].pointer = regions[i].size ? regions[i].address : 0;
    if (!hd_has_segments(&device->config)) {
        device->unguarded = true;
        return true;
    }
    choose_pointers(regions, count);
    struct hd_words table = {0};
    for (size_t i = 0; i < HD_SEGMENT_COUNT * HD_SEGMENT_WORDS; i++)
        hd_set_word(&table, i, 0);
    for (size_t i = 0; i < count; i++)
        if (stands_alone(regions, count, i) && !add_to_table(&table, &regions[i]))
            device->unguarded = true;
    for (size_t i = 0; i < count; i++)
        allow_reads_below(&table, &regions[i]);
    return hd_device_update(device, HD_CONTROL_SEGMENTS, &device->segments, &table, error);
}
