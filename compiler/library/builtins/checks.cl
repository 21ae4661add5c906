/* What checked kernels call: see compiler/check. A `place` lacks its problem. */
#include "compiler/library/bits.h"
#include "hw/binary.h"
#include "hw/check.h"

typedef constant struct hd_check_header *header;
typedef volatile global struct hd_check_cell *cell;

/* The work-item goes no further, so whatever was in its private memory can go. */
OUT_OF_LINE __attribute__((noreturn, cold)) void __heddle_check_fail(uint place, uint object,
                                                                     uint position, uint detail) {
    volatile struct hd_check_report *report = (volatile struct hd_check_report *)HD_WINDOW_PRIVATE;
    report->place = place;
    report->object = object;
    report->position = position;
    report->detail = detail;
    __builtin_trap();
}

/* ---- Bounds ---- */

static INLINE bool allows(uint place, uint offset, uint bytes, uint readable, uint writable) {
    uint kind = HD_CHECK_KIND_OF(place);
    uint size = kind == HD_CHECK_READ    ? readable
                : kind == HD_CHECK_WRITE ? writable
                                         : __builtin_elementwise_min(readable, writable);
    return !bytes || offset < __builtin_elementwise_sub_sat(size, bytes - 1);
}

INLINE void __heddle_check_bounds(uint place, uint object, uint offset, uint bytes, uint readable,
                                  uint writable) {
    if (!allows(place, offset, bytes, readable, writable))
        __heddle_check_fail(place + HD_CHECK_BOUNDS, object, offset, bytes);
}

INLINE void __heddle_check_alignment(uint place, uint object, uint offset, uint alignment) {
    if (offset & (alignment - 1))
        __heddle_check_fail(place + HD_CHECK_ALIGNMENT, object, offset, alignment);
}

INLINE void __heddle_check_index(uint place, uint object, uint index, uint length) {
    if (index >= length)
        __heddle_check_fail(place + HD_CHECK_INDEX, object, index, length);
}

OUT_OF_LINE void __heddle_check_any_buffer(header launch, uint place, uint address, uint bytes) {
    constant struct hd_check_argument *argument = (constant void *)(launch + 1);
    for (uint left = launch->arguments; left; left--, argument++)
        if (allows(place, address - argument->address, bytes, argument->readable, argument->writable))
            return;
    __heddle_check_fail(place + HD_CHECK_BOUNDS, HD_CHECK_UNKNOWN, address, bytes);
}

/* A global pointer of unknown origin has to lead to some buffer. Hardware reports a null one. */
INLINE void __heddle_check_stray(header launch, uint place, uint object, uint address, uint bytes) {
    if (object == (uint)HD_CHECK_UNKNOWN && address >= HD_WINDOW_FIRST_MAPPED)
        __heddle_check_any_buffer(launch, place, address, bytes);
}

/* ---- Pointers in memory ---- */

/* An entry counts only while its slot still holds that pointer, so losing one does no harm. */
struct stored_pointer {
    uint slot, pointer, origin[4];
};

#define ENTRY(table, slot) (&(table)[(slot) / 4 % HD_CHECK_STORED_POINTERS])

OUT_OF_LINE void __heddle_check_forget(struct stored_pointer *table) {
    for (uint i = 0; i < HD_CHECK_STORED_POINTERS; i++)
        table[i].slot = 0;
}

OUT_OF_LINE void __heddle_check_remember(struct stored_pointer *table, uint slot, uint pointer,
                                         uint base, uint readable, uint writable, uint object) {
    *ENTRY(table, slot) = (struct stored_pointer){slot, pointer, {base, readable, writable, object}};
}

OUT_OF_LINE uint4 __heddle_check_recall(struct stored_pointer *table, uint slot, uint pointer) {
    const struct stored_pointer *entry = ENTRY(table, slot);
    if (entry->slot != slot || entry->pointer != pointer)
        return (uint4)(0, UINT_MAX, UINT_MAX, HD_CHECK_UNKNOWN);
    return (uint4)(entry->origin[0], entry->origin[1], entry->origin[2], entry->origin[3]);
}

/* ---- Images ---- */

static INLINE uint extent(global void *image, uint axis, uint is_layer) {
    constant struct hd_image_descriptor *d = (constant struct hd_image_descriptor *)(uint)image;
    return is_layer || axis == 2 ? d->depth : axis ? d->height : d->width;
}

/* Any other addressing mode defines every coordinate. */
static INLINE bool is_unguarded(uint sampler) {
    return (sampler & HD_SAMPLER_ADDRESS_MASK) == HD_SAMPLER_ADDRESS_NONE;
}

INLINE void __heddle_check_pixel(uint place, uint object, global void *image, uint sampler,
                                 uint axis, uint is_layer, uint at) {
    uint size = extent(image, axis, is_layer);
    if (is_unguarded(sampler) && at >= size)
        __heddle_check_fail(place + HD_CHECK_COORDINATE + axis, object, at, size);
}

INLINE void __heddle_check_point(uint place, uint object, global void *image, uint sampler,
                                 uint axis, uint is_layer, float at) {
    uint size = extent(image, axis, is_layer);
    at = sampler & HD_SAMPLER_NORMALIZED ? at * size : at;
    if (is_unguarded(sampler) && !(at >= 0 && at < size))
        __heddle_check_fail(place + HD_CHECK_COORDINATE + axis, object,
                            at == at ? convert_int_sat_rtn(at) : INT_MIN, size);
}

/* ---- Barriers ---- */

INLINE void __heddle_check_fence(header launch, uint flags) {
    if (flags & CLK_GLOBAL_MEM_FENCE)
        *(volatile global uint *)(uint)&launch->fence = 0;
}

/* The group ends every stamp's epoch. Of a write, `kept` leaves that it has happened. Returns the
 * work-item's clock. */
OUT_OF_LINE uint __heddle_check_sweep(header launch, uint shift, uint kept) {
    uint item = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
                get_local_id(0);
    uint items = get_local_size(0) * get_local_size(1) * get_local_size(2);
    uint cells = (launch->local_bytes + (1 << shift) - 1) >> shift;
    for (uint i = item; i < cells; i += items) {
        cell at = (cell)launch->shadow + i;
        at->write = kept ? at->write & kept : 0;
        at->read = at->other = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return item << HD_STAMP_ITEM | 1;
}

INLINE uint __heddle_check_start(header launch, uint shift) {
    return __heddle_check_sweep(launch, shift, 0);
}

INLINE uint __heddle_check_tick(header launch, uint shift, uint clock, uint flags) {
    if (!(flags & CLK_LOCAL_MEM_FENCE))
        return clock;
    if ((clock & HD_STAMP_EPOCH_MASK) != HD_STAMP_EPOCH_MASK)
        return clock + 1;
    return __heddle_check_sweep(launch, shift, ~HD_STAMP_EPOCH_MASK);
}

/* ---- Local memory ---- */

OUT_OF_LINE uint __heddle_check_digest(uint address, uint bytes) {
    uint digest = 0;
    for (uint i = 0; i < bytes; i++)
        digest = digest * HD_STAMP_DIGEST_FACTOR + ((volatile uchar *)address)[i];
    return digest;
}

INLINE uint __heddle_check_stamp(uint clock, uint place, uint digest) {
    uint site = __builtin_elementwise_min(HD_CHECK_SITE_OF(place), (uint)HD_STAMP_SITE_MASK);
    digest ^= digest >> 16;
    digest ^= digest >> 8;
    return clock | site << HD_STAMP_SITE | HD_CHECK_KIND_OF(place) << HD_STAMP_KIND |
           digest << HD_STAMP_DIGEST;
}

/* Whether another work-item left the stamp in this epoch. */
static INLINE bool is_foreign(uint stamp, uint own) {
    return !((stamp ^ own) & HD_STAMP_EPOCH_MASK) &&
           (stamp ^ own) & HD_STAMP_ITEM_MASK << HD_STAMP_ITEM;
}

/* Reads agree with reads, atomics with atomics, and writes with writes of the same value. */
static INLINE bool clashes(uint stamp, uint own) {
    return (stamp ^ own) >> HD_STAMP_KIND && is_foreign(stamp, own);
}

/* Each side leaves its stamp before it looks for the other's, so at least one sees a race. */
OUT_OF_LINE void __heddle_check_local(header launch, uint place, uint object, uint base,
                                      uint address, uint bytes, uint own, uint shift, uint needs) {
    uint offset = address - HD_WINDOW_LOCAL;
    if (!bytes || address < HD_WINDOW_FIRST_MAPPED)
        return;
    if (offset >= launch->local_bytes || bytes > launch->local_bytes - offset)
        __heddle_check_fail(place + HD_CHECK_BOUNDS, object, address - base, bytes);
    bool reads = HD_CHECK_KIND_OF(place) == HD_CHECK_READ;
    uint cells = bytes >> shift, unwritten = 0;
    cell first = (cell)launch->shadow + (offset >> shift);
    for (uint i = 0; i < cells; i++) {
        cell at = first + i;
        uint last = atomic_xchg(reads ? &at->read : &at->write, own);
        uint opposite = *(reads ? &at->write : &at->read), other = at->other;
        uint rival = clashes(last, own)       ? last
                     : clashes(opposite, own) ? opposite
                     : clashes(other, own)    ? other
                                              : 0;
        if (rival && launch->finds_races)
            __heddle_check_fail(place + HD_CHECK_RACE, object, address - base + (i << shift), rival);
        if (is_foreign(last, own))
            at->other = last;
        unwritten += !(reads ? opposite : last);
    }
    if (needs == HD_CHECK_NEEDS_ALL ? unwritten : needs == HD_CHECK_NEEDS_SOME && unwritten == cells)
        __heddle_check_fail(place + HD_CHECK_UNINITIALIZED, object, address - base, bytes);
}
