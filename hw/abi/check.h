/* What a checked kernel and the runtime agree on; docs/guide/debugging.md explains the checks. This
 * is also OpenCL C, for the functions that checked kernels call. */
#ifndef HEDDLE_CHECK_H
#define HEDDLE_CHECK_H

#include <stdint.h>

/* Kinds of access. */
enum { HD_CHECK_READ = 1, HD_CHECK_WRITE, HD_CHECK_ATOMIC };

/* "Marks" are words with a bit for each byte of some memory, which is 1 if the byte has been set.
 */
enum { HD_MARKS_PER_WORD = 32 };

/* A checked kernel's argument block starts with this, and an hd_check_object for each argument. */
struct hd_check_header {
    uint32_t fence;           /* Stored to before each barrier that orders global memory */
    uint32_t sub_group_fence; /* And after each such barrier of a sub-group */
    uint32_t shadow;          /* Address of an hd_check_cell for each granule of local memory */
    uint32_t granule_shift;   /* From bytes to granules */
    uint32_t local_bytes;     /* Variables and arguments together */
    uint32_t local_marks;     /* Their address */
    uint32_t frame_bytes;     /* The private memory that has marks, which follow it */
    uint32_t finds_races;     /* 0 or 1 */
    uint32_t arguments;
};

/* An argument or a variable. An access that is forbidden has no bytes. */
struct hd_check_object {
    uint32_t number;
    uint32_t readable, writable;
    uint32_t address; /* Of an argument */
    uint32_t marks;   /* Their address, for a buffer or image that may have unset bytes; or 0 */
};

/* An object's number is an argument's index, HD_CHECK_VARIABLE plus a label's number, or unknown.
 */
enum { HD_CHECK_VARIABLE = 0x1000, HD_CHECK_UNKNOWN_CONSTANT = -2, HD_CHECK_UNKNOWN = -1 };

/* Stamps of accesses to a granule; 0 for none. `other` is an earlier one of another work-item. */
struct hd_check_cell {
    uint32_t write, read, other;
};

/* A stamp's fields as shifts, and the masks of those that need one. The epoch counts barriers from
 * 1. The digest is of the value written. */
enum {
    HD_STAMP_EPOCH_MASK = 0xf,
    HD_STAMP_ITEM = 4,
    HD_STAMP_ITEM_MASK = 0x1ff,
    HD_STAMP_SITE = 13,
    HD_STAMP_SITE_MASK = 0x1ff, /* Also stands for any later site */
    HD_STAMP_KIND = 22,
    HD_STAMP_KIND_MASK = 3,
    HD_STAMP_DIGEST = 24,
    HD_STAMP_DIGEST_FACTOR = 37, /* Joins the parts of a wide value */
};

/* In a kernel with sub-group barriers, these bits of the digest count them instead, since the last
 * barrier of the group. The count stops at its highest, which stands for any later one. */
enum { HD_STAMP_ROUND = 24, HD_STAMP_ROUND_MASK = 0xf };

/* What `position` and `detail` of a report hold, for each problem. */
enum {
    HD_CHECK_BOUNDS,     /* Offset, and bytes of the access */
    HD_CHECK_ALIGNMENT,  /* Offset; the place has the alignment that it lacks */
    HD_CHECK_INDEX,      /* Index, and length of the array */
    HD_CHECK_RACE,       /* Offset, and the other access's stamp */
    HD_CHECK_CHANNEL,    /* The HD_PIXELS_ of the image, and of the function */
    HD_CHECK_COORDINATE, /* Coordinate, and the image's extent; the axis is added to this */
    /* Uses of an unset value. `detail` is its taint. */
    HD_CHECK_UNSET_BRANCH = HD_CHECK_COORDINATE + 3,
    HD_CHECK_UNSET_ADDRESS,
    HD_CHECK_UNSET_STORE,
    HD_CHECK_UNSET_ATOMIC,
    HD_CHECK_UNSET_PRINT,
};

/* What read_imagef, read_imagei and read_imageui are for, and the functions that write. */
enum { HD_PIXELS_FLOAT, HD_PIXELS_SIGNED, HD_PIXELS_UNSIGNED };

/* A term of an offset stops growing at 2 to this power, so that their sum cannot wrap. */
enum { HD_CHECK_FAR_SHIFT = 56 };

/* The offset in an unknown object is an address. */
struct hd_check_report {
    uint32_t place; /* HD_CHECK_PLACE */
    uint32_t object, position, position_high, detail;
};

/* The site is a label's number, and the alignment a power of two, from 0 to 7.
 *
 * A value's "taint" is 0 if it is set. Otherwise it is the place of the read that found unset
 * bytes, or a read's place with the label of a variable for its site. */
#define HD_CHECK_PLACE(site, alignment, kind) ((site) << 9 | (alignment) << 6 | (kind) << 4)
#define HD_CHECK_SITE_OF(place) ((place) >> 9)
#define HD_CHECK_ALIGNMENT_OF(place) (1u << ((place) >> 6 & 7))
#define HD_CHECK_KIND_OF(place) ((place) >> 4 & 3)
#define HD_CHECK_PROBLEM_OF(place) ((place) & 15)

/* A work-item remembers the origins of this many pointers that it has put in memory, and this many
 * reads that found unset bytes. */
enum { HD_CHECK_STORED_POINTERS = 16, HD_CHECK_UNSET_READS = 4 };

struct hd_check_stored_pointer {
    uint32_t slot, pointer, object, offset, offset_high;
};

/* The start of a work-item's private memory. One that fails a check fills in the report, and traps
 * in the function below. */
struct hd_check_state {
    struct hd_check_report report;
    struct hd_check_report unset_reads[HD_CHECK_UNSET_READS]; /* By site */
    uint32_t clock;                      /* The work-item and the epoch, as a stamp has them */
    uint32_t stored_pointers;            /* Address of their table */
    uint32_t image, image_place, pixels; /* Of the image function that is running */
};

#define HD_CHECK_FAILURE_FUNCTION "__heddle_check_fail"

/* A checked kernel's private memory is made of units of 32 bytes of frames, and a word of marks. */
enum { HD_CHECK_PRIVATE_UNIT = HD_MARKS_PER_WORD + 4 };

#endif
