/* What a checked kernel and the runtime agree on; docs/debugging.md explains the checks. This is
 * also OpenCL C, for the functions that checked kernels call. */
#ifndef HEDDLE_CHECK_H
#define HEDDLE_CHECK_H

#include <stdint.h>

/* Kinds of access. */
enum { HD_CHECK_READ = 1, HD_CHECK_WRITE, HD_CHECK_ATOMIC };

/* A checked kernel's argument block starts with this, and an hd_check_argument for each argument.
 */
struct hd_check_header {
    uint32_t fence;       /* Stored to before each barrier that orders global memory */
    uint32_t shadow;      /* Address of an hd_check_cell for each granule of local memory */
    uint32_t local_bytes; /* Variables and arguments together */
    uint32_t finds_races; /* 0 or 1 */
    uint32_t arguments;
};

/* The bytes that a pointer argument may reach. An access that is forbidden has none. */
struct hd_check_argument {
    uint32_t address, readable, writable;
};

/* Stamps of accesses to a granule; 0 for none. `other` is an earlier one of another work-item. */
struct hd_check_cell {
    uint32_t write, read, other;
};

/* A stamp's fields as shifts, and the masks of those that need one. The epoch counts barriers from
 * 1, and is 0 in a stamp that has outlived the count. The digest is of the value written. */
enum {
    HD_STAMP_EPOCH_MASK = 0xf,
    HD_STAMP_ITEM = 4,
    HD_STAMP_ITEM_MASK = 0xff,
    HD_STAMP_SITE = 12,
    HD_STAMP_SITE_MASK = 0x3ff, /* Also stands for any later site */
    HD_STAMP_KIND = 22,
    HD_STAMP_KIND_MASK = 3,
    HD_STAMP_DIGEST = 24,
    HD_STAMP_DIGEST_FACTOR = 37, /* Joins the parts of a wide value */
};

/* How much of what an access touches must have been written before. */
enum { HD_CHECK_NEEDS_NOTHING, HD_CHECK_NEEDS_SOME, HD_CHECK_NEEDS_ALL };

/* A work-item remembers the origins of up to this many pointers that it has put in memory. */
enum { HD_CHECK_STORED_POINTERS = 16 };

/* An object is an argument's index, HD_CHECK_VARIABLE plus a label's number, or unknown. */
enum { HD_CHECK_VARIABLE = 0x1000, HD_CHECK_UNKNOWN = -1 };

/* What `position` and `detail` of a report hold, for each problem. */
enum {
    HD_CHECK_BOUNDS,        /* Offset, and bytes of the access */
    HD_CHECK_ALIGNMENT,     /* Offset, and the alignment that it lacks */
    HD_CHECK_INDEX,         /* Index, and length of the array */
    HD_CHECK_UNINITIALIZED, /* Offset, and bytes of the access */
    HD_CHECK_RACE,          /* Offset, and the other access's stamp */
    HD_CHECK_COORDINATE,    /* Coordinate, and the image's extent; the axis is added to this */
};

/* A work-item that fails a check puts this at the start of its private memory, and traps in the
 * function below. The offset in an unknown object is an address. */
struct hd_check_report {
    uint32_t place; /* HD_CHECK_PLACE */
    uint32_t object, position, detail;
};

#define HD_CHECK_FAILURE_FUNCTION "__heddle_check_fail"

/* The site is a label's number. */
#define HD_CHECK_PLACE(site, kind, problem) ((site) << 5 | (kind) << 3 | (problem))
#define HD_CHECK_SITE_OF(place) ((place) >> 5)
#define HD_CHECK_KIND_OF(place) ((place) >> 3 & 3)
#define HD_CHECK_PROBLEM_OF(place) ((place) & 7)

#endif
