/* What checked kernels call: see compiler/check. A `place` lacks its problem. An `offset` is the
 * distance of `address` from the start of its object, had nothing wrapped. `unset` has a bit for
 * each byte. A function whose name ends in _inline is a faster way to the one without. */
#include "compiler/library/groups.h"
#include "hw/abi/binary.h"
#include "hw/abi/check.h"

typedef constant struct hd_check_object *object;
typedef volatile global struct hd_check_cell *cell;
typedef volatile global uint *marks;

/* The compiler supplies these. The first is 0, or the bits of a stamp that hold the round. */
__attribute__((const)) uint __heddle_check_rounds(void);
__attribute__((const)) constant struct hd_check_header *__heddle_check_launch(void);

#define LAUNCH __heddle_check_launch()
#define ROUNDS __heddle_check_rounds()
#define STATE ((volatile struct hd_check_state *)HD_WINDOW_PRIVATE)

static INLINE void fill_in(volatile struct hd_check_report *report, uint place, uint number,
                           long position, uint detail) {
    report->place = place;
    report->object = number;
    report->position = position;
    report->position_high = position >> 32;
    report->detail = detail;
}

OUT_OF_LINE __attribute__((noreturn, cold)) void __heddle_check_fail(uint place, uint number,
                                                                     long position, uint detail) {
    fill_in(&STATE->report, place, number, position, detail);
    __builtin_trap();
}

/* ---- Bounds ---- */

static INLINE uint reach(uint place, object in) {
    uint kind = HD_CHECK_KIND_OF(place);
    return kind == HD_CHECK_READ    ? in->readable
           : kind == HD_CHECK_WRITE ? in->writable
                                    : __builtin_elementwise_min(in->readable, in->writable);
}

static INLINE bool fits(ulong offset, uint bytes, uint size) {
    return offset < __builtin_elementwise_sub_sat(size, bytes - 1);
}

static INLINE bool is_unknown(object in) {
    return (int)in->number < 0;
}

static INLINE long position_in(object in, long offset, uint address) {
    return is_unknown(in) ? address : offset;
}

/* A pointer of unknown origin has to lead to some memory of the launch. Hardware reports a null
 * one. Returns the argument that it leads to, if any. */
static OUT_OF_LINE object find_stray(uint place, object unknown, uint address, uint bytes) {
    if (address < HD_WINDOW_FIRST_MAPPED ||
        fits(address - HD_WINDOW_LOCAL, bytes, LAUNCH->local_bytes) ||
        fits(address - HD_WINDOW_PRIVATE, bytes, LAUNCH->frame_bytes))
        return unknown;
    object argument = (object)(LAUNCH + 1);
    for (uint left = LAUNCH->arguments; left; left--, argument++)
        if (fits(address - argument->address, bytes, reach(place, argument)))
            return argument;
    if (unknown->number == (uint)HD_CHECK_UNKNOWN || address >= HD_WINDOW_LOCAL)
        __heddle_check_fail(place + HD_CHECK_BOUNDS, unknown->number, address, bytes);
    return unknown;
}

/* An aligned offset will do, since the machine moves a vector by its elements and where a variable
 * lies is the compiler's choice. So will an aligned address, which the program may have made. */
static INLINE object admit(uint place, object in, long offset, uint address, uint bytes) {
    if (!fits(offset, bytes, reach(place, in))) {
        if (!is_unknown(in))
            __heddle_check_fail(place + HD_CHECK_BOUNDS, in->number, offset, bytes);
        in = find_stray(place, in, address, bytes);
        offset = address - in->address;
    }
    uint low_bits = HD_CHECK_ALIGNMENT_OF(place) - 1;
    if (address & low_bits && offset & low_bits)
        __heddle_check_fail(place + HD_CHECK_ALIGNMENT, in->number, offset, 0);
    return in;
}

OUT_OF_LINE object __heddle_check_bounds(uint place, object in, long offset, uint address,
                                         uint bytes) {
    return bytes ? admit(place, in, offset, address, bytes) : in;
}

INLINE void __heddle_check_index_inline(uint place, object in, uint index, uint length) {
    if (index >= length)
        __heddle_check_fail(place + HD_CHECK_INDEX, in->number, (int)index, length);
}

OUT_OF_LINE void __heddle_check_index(uint place, object in, uint index, uint length) {
    __heddle_check_index_inline(place, in, index, length);
}

/* ---- Unset values ---- */

/* Here the place has its problem. */
INLINE void __heddle_check_use_inline(uint place, uint taint) {
    if (taint)
        __heddle_check_fail(place, HD_CHECK_UNKNOWN, 0, taint);
}

OUT_OF_LINE void __heddle_check_use(uint place, uint taint) {
    __heddle_check_use_inline(place, taint);
}

/* The word with the mark of an address in local or private memory. */
static INLINE marks marks_in(uint window, uint address) {
    uint first = window == HD_WINDOW_LOCAL ? LAUNCH->local_marks : window + LAUNCH->frame_bytes;
    return (marks)first + (address - window) / HD_MARKS_PER_WORD;
}

/* The same for any address, or null. Every object with marks starts a word of them. */
static INLINE marks marks_at(object in, uint address) {
    if (address >= HD_WINDOW_PRIVATE)
        return marks_in(HD_WINDOW_PRIVATE, address);
    if (address >= HD_WINDOW_LOCAL)
        return LAUNCH->local_marks ? marks_in(HD_WINDOW_LOCAL, address) : 0;
    return in->marks ? (marks)in->marks + (address - in->address) / HD_MARKS_PER_WORD : 0;
}

static INLINE uint first_bits(uint count) {
    return UINT_MAX >> (HD_MARKS_PER_WORD - count);
}

/* For 1 to 32 bytes. */
static INLINE uint unset_bytes(object in, uint address, uint bytes) {
    marks word = marks_at(in, address);
    if (!word)
        return 0;
    uint shift = address % HD_MARKS_PER_WORD, set = word[0] >> shift;
    if (shift + bytes > HD_MARKS_PER_WORD)
        set |= word[1] << (HD_MARKS_PER_WORD - shift);
    return ~set & first_bits(bytes);
}

/* `unset` repeats after 32 bytes. Other work-items have bits in the same words. */
static INLINE void mark(object in, uint address, uint bytes, uint unset) {
    marks word = marks_at(in, address);
    if (!word)
        return;
    uint shift = address % HD_MARKS_PER_WORD, set = __builtin_rotateleft32(~unset, shift);
    for (; bytes; word++, shift = 0) {
        uint count = __builtin_elementwise_min(bytes, HD_MARKS_PER_WORD - shift);
        uint old = *word, changed = (old ^ set) & first_bits(count) << shift;
        bytes -= count;
        if (address >= HD_WINDOW_PRIVATE) {
            *word = old ^ changed;
            continue;
        }
        if (changed & set)
            __sync_fetch_and_or(word, changed & set);
        if (changed & ~set)
            __sync_fetch_and_and(word, ~changed | set);
    }
}

OUT_OF_LINE void __heddle_check_mark(object in, uint address, uint bytes, uint unset) {
    mark(in, address, bytes, unset);
}

static OUT_OF_LINE void note_unset_read(uint place, object in, uint offset, uint address,
                                        uint bytes) {
    fill_in(&STATE->unset_reads[HD_CHECK_SITE_OF(place) % HD_CHECK_UNSET_READS], place, in->number,
            in->address ? address - in->address : position_in(in, offset, address), bytes);
}

/* ---- Accesses of up to 32 bytes ---- */

/* Returns the bytes that are unset. */
OUT_OF_LINE uint __heddle_check_read(uint place, object in, long offset, uint address, uint bytes) {
    in = admit(place, in, offset, address, bytes);
    uint unset = unset_bytes(in, address, bytes);
    if (unset)
        note_unset_read(place, in, offset, address, bytes);
    return unset;
}

/* `taint` is that of a value which must be set. */
OUT_OF_LINE void __heddle_check_write(uint place, object in, long offset, uint address, uint bytes,
                                      uint unset, uint taint) {
    in = admit(place, in, offset, address, bytes);
    __heddle_check_use_inline(place + HD_CHECK_UNSET_STORE, taint);
    mark(in, address, bytes, unset);
}

/* The usual access is within bounds, and its bytes are set already. `window` is that of its memory.
 * Marks in a second word look unset, and so are left to the functions above. */
static INLINE bool is_usual(uint window, uint place, object in, long offset, uint address,
                            uint bytes) {
    uint size = window == HD_WINDOW_GLOBAL && in->marks ? 0 : reach(place, in);
    if (!fits(offset, bytes, size) | !!(offset & (HD_CHECK_ALIGNMENT_OF(place) - 1)))
        return false;
    return window == HD_WINDOW_GLOBAL ||
           !(~(*marks_in(window, address) >> address % HD_MARKS_PER_WORD) & first_bits(bytes));
}

INLINE uint __heddle_check_read_inline(uint place, object in, long offset, uint address, uint bytes,
                                       uint window) {
    if (__builtin_expect(is_usual(window, place, in, offset, address, bytes), true))
        return 0;
    return __heddle_check_read(place, in, offset, address, bytes);
}

INLINE void __heddle_check_write_inline(uint place, object in, long offset, uint address,
                                        uint bytes, uint unset, uint taint, uint window) {
    if (__builtin_expect(unset | taint || !is_usual(window, place, in, offset, address, bytes),
                         false))
        __heddle_check_write(place, in, offset, address, bytes, unset, taint);
}

/* Copies marks, after both sides' bounds. Returns the source's taint if none of it is set. */
OUT_OF_LINE uint __heddle_check_copy(uint place, object from, uint offset, uint source, object to,
                                     uint target, uint bytes) {
    uint set = !bytes;
    for (uint done = 0; done < bytes; done += HD_MARKS_PER_WORD) {
        uint count = __builtin_elementwise_min(bytes - done, (uint)HD_MARKS_PER_WORD);
        uint unset = unset_bytes(from, source + done, count);
        set |= unset ^ first_bits(count);
        __heddle_check_mark(to, target + done, count, unset);
    }
    if (set)
        return 0;
    note_unset_read(place, from, offset, source, bytes);
    return place;
}

/* ---- Pointers in memory ---- */

/* An entry counts only while its slot still holds that pointer, so losing one does no harm. */
typedef volatile struct hd_check_stored_pointer *stored_pointer;

static INLINE stored_pointer entry_for(uint slot) {
    return (stored_pointer)STATE->stored_pointers + slot / 4 % HD_CHECK_STORED_POINTERS;
}

OUT_OF_LINE void __heddle_check_forget(uint table) {
    STATE->stored_pointers = table;
    for (uint i = 0; i < HD_CHECK_STORED_POINTERS; i++)
        ((stored_pointer)table)[i].slot = 0;
}

OUT_OF_LINE void __heddle_check_remember(uint slot, uint pointer, object in, long offset) {
    stored_pointer entry = entry_for(slot);
    entry->slot = slot;
    entry->pointer = pointer;
    entry->object = (uint)in;
    entry->offset = offset;
    entry->offset_high = offset >> 32;
}

/* Returns the offset and the object. */
OUT_OF_LINE ulong2 __heddle_check_recall(uint slot, uint pointer, object unknown) {
    stored_pointer entry = entry_for(slot);
    if (entry->slot != slot || entry->pointer != pointer)
        return (ulong2)(0, (uint)unknown);
    return (ulong2)((ulong)entry->offset_high << 32 | entry->offset, entry->object);
}

/* ---- Images ---- */

typedef constant struct hd_image_descriptor *descriptor;

enum { SAW_SET = 1, SAW_UNSET = 2 };

static INLINE uint pixels_of(uint type) {
    if (type == CLK_SIGNED_INT8 || type == CLK_SIGNED_INT16 || type == CLK_SIGNED_INT32)
        return HD_PIXELS_SIGNED;
    if (type == CLK_UNSIGNED_INT8 || type == CLK_UNSIGNED_INT16 || type == CLK_UNSIGNED_INT32)
        return HD_PIXELS_UNSIGNED;
    return HD_PIXELS_FLOAT;
}

/* Before an image function, whose own accesses then call the next two. */
OUT_OF_LINE void __heddle_check_image(uint place, object in, uint image, uint pixels) {
    uint actual = pixels_of(((descriptor)image)->channel_type);
    if (actual != pixels)
        __heddle_check_fail(place + HD_CHECK_CHANNEL, in->number, actual, pixels);
    if (!reach(place, in))
        __heddle_check_fail(place + HD_CHECK_BOUNDS, in->number, 0, 0);
    STATE->image = (uint)in;
    STATE->image_place = place;
    STATE->pixels = 0;
}

OUT_OF_LINE void __heddle_check_channel_read(uint address, uint bytes) {
    object in = (object)STATE->image;
    uint saw = unset_bytes(in, address, bytes) ? SAW_UNSET : SAW_SET;
    if (saw == SAW_UNSET && !STATE->pixels)
        note_unset_read(STATE->image_place, in, 0, address, bytes);
    STATE->pixels |= saw;
}

OUT_OF_LINE void __heddle_check_channel_write(uint address, uint bytes) {
    __heddle_check_mark((object)STATE->image, address, bytes, 0);
}

/* A filter also reads pixels that it gives no weight, so one that is set is enough. */
INLINE uint __heddle_check_image_taint(uint place) {
    return STATE->pixels == SAW_UNSET ? place : 0;
}

static INLINE uint extent(uint image, uint axis, uint is_layer) {
    descriptor d = (descriptor)image;
    return is_layer || axis == 2 ? d->depth : axis ? d->height : d->width;
}

/* Any other addressing mode defines every coordinate. */
static INLINE bool is_unguarded(uint sampler) {
    return (sampler & HD_SAMPLER_ADDRESS_MASK) == HD_SAMPLER_ADDRESS_NONE;
}

OUT_OF_LINE void __heddle_check_pixel(uint place, object in, uint image, uint sampler, uint axis,
                                      uint is_layer, uint at) {
    uint size = extent(image, axis, is_layer);
    if (is_unguarded(sampler) && at >= size)
        __heddle_check_fail(place + HD_CHECK_COORDINATE + axis, in->number, (int)at, size);
}

OUT_OF_LINE void __heddle_check_point(uint place, object in, uint image, uint sampler, uint axis,
                                      uint is_layer, float at) {
    uint size = extent(image, axis, is_layer);
    at = sampler & HD_SAMPLER_NORMALIZED ? at * size : at;
    if (is_unguarded(sampler) && !(at >= 0 && at < size))
        __heddle_check_fail(place + HD_CHECK_COORDINATE + axis, in->number,
                            at == at ? convert_int_sat_rtn(at) : INT_MIN, size);
}

/* ---- Barriers ---- */

INLINE void __heddle_check_fence(uint flags) {
    if (flags & CLK_GLOBAL_MEM_FENCE)
        *(volatile global uint *)(uint)&LAUNCH->fence = 0;
}

/* The group clears the shadow up to `end`, and starts the first epoch. */
static OUT_OF_LINE void sweep(uint end) {
    uint item = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
                get_local_id(0);
    uint items = get_local_size(0) * get_local_size(1) * get_local_size(2);
    for (uint word = LAUNCH->shadow + 4 * item; word < end; word += 4 * items)
        *(volatile global uint *)word = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    STATE->clock = item << HD_STAMP_ITEM | 1;
}

/* The marks follow the cells. */
INLINE void __heddle_check_start(void) {
    sweep(LAUNCH->local_marks +
          (LAUNCH->local_bytes + HD_MARKS_PER_WORD - 1) / HD_MARKS_PER_WORD * 4);
}

OUT_OF_LINE void __heddle_check_tick(uint flags) {
    if (!(flags & CLK_LOCAL_MEM_FENCE))
        return;
    if ((STATE->clock & HD_STAMP_EPOCH_MASK) != HD_STAMP_EPOCH_MASK)
        STATE->clock = (STATE->clock & ~ROUNDS) + 1;
    else
        sweep(LAUNCH->local_marks);
}

INLINE void __heddle_check_sub_group_tick(uint flags) {
    if (flags & CLK_GLOBAL_MEM_FENCE)
        *(volatile global uint *)(uint)&LAUNCH->sub_group_fence = 0;
    if (flags & CLK_LOCAL_MEM_FENCE && (STATE->clock & ROUNDS) != ROUNDS)
        STATE->clock += 1 << HD_STAMP_ROUND;
}

/* ---- Races in local memory ---- */

OUT_OF_LINE uint __heddle_check_digest(uint address, uint bytes) {
    uint digest = 0;
    for (uint i = 0; i < bytes; i++)
        digest = digest * HD_STAMP_DIGEST_FACTOR + ((volatile uchar *)address)[i];
    return digest;
}

static INLINE uint stamp_of(uint place, uint digest) {
    uint site = __builtin_elementwise_min(HD_CHECK_SITE_OF(place), (uint)HD_STAMP_SITE_MASK);
    digest ^= digest >> 16;
    digest ^= digest >> 8;
    if (ROUNDS)
        digest ^= digest << 4;
    return STATE->clock | site << HD_STAMP_SITE | HD_CHECK_KIND_OF(place) << HD_STAMP_KIND |
           (digest << HD_STAMP_DIGEST & ~ROUNDS);
}

/* Whether another work-item left the stamp in this epoch, and no sub-group barrier came between. */
static INLINE bool is_foreign(uint stamp, uint own) {
    if (ROUNDS && ((stamp ^ own) >> HD_STAMP_ITEM & HD_STAMP_ITEM_MASK) < LANES &&
        ((stamp ^ own) & ROUNDS || (own & ROUNDS) == ROUNDS))
        return false;
    return !((stamp ^ own) & HD_STAMP_EPOCH_MASK) &&
           (stamp ^ own) & HD_STAMP_ITEM_MASK << HD_STAMP_ITEM;
}

/* Reads agree with reads, atomics with atomics, and writes with writes of the same value. */
static INLINE bool clashes(uint stamp, uint own) {
    return ((stamp ^ own) & ~ROUNDS) >> HD_STAMP_KIND && is_foreign(stamp, own);
}

/* Each side leaves its stamp before it looks for the other's, so at least one sees a race. */
OUT_OF_LINE void __heddle_check_race(uint place, object in, uint offset, uint address, uint bytes,
                                     uint digest) {
    if (!LAUNCH->finds_races || address - HD_WINDOW_LOCAL >= LAUNCH->local_bytes)
        return;
    bool reads = HD_CHECK_KIND_OF(place) == HD_CHECK_READ;
    uint own = stamp_of(place, digest), shift = LAUNCH->granule_shift;
    cell first = (cell)LAUNCH->shadow + ((address - HD_WINDOW_LOCAL) >> shift);
    for (uint i = 0; i < bytes >> shift; i++) {
        cell at = first + i;
        uint last = atomic_xchg(reads ? &at->read : &at->write, own);
        uint opposite = *(reads ? &at->write : &at->read), other = at->other;
        uint rival = clashes(last, own)       ? last
                     : clashes(opposite, own) ? opposite
                     : clashes(other, own)    ? other
                                              : 0;
        if (rival)
            __heddle_check_fail(place + HD_CHECK_RACE, in->number,
                                position_in(in, offset, address) + (i << shift), rival);
        if (is_foreign(last, own))
            at->other = last;
    }
}
