/* The driver's own small kernels, which need no compiler. One group strides over a range of memory.
 * A chore takes no device time and no block, so a board's addresses and cycles stay those of its
 * simulator. */
#ifndef HEDDLE_DRIVER_CHORE_H
#define HEDDLE_DRIVER_CHORE_H

#include "host/driver/device.h"

#define HD_CHORE_OPCODE(NAME, mnemonic, format, group, mask, match)                                \
    HD_CHORE_##NAME = (int32_t)(match),
enum { HD_INSTRUCTIONS(HD_CHORE_OPCODE) };

static inline uint32_t hd_encode(int32_t opcode, uint32_t rd, uint32_t ra, uint32_t b) {
    return (uint32_t)opcode | HD_PLACE(rd, RD) | HD_PLACE(ra, RA) | HD_PLACE(b, B);
}

static inline uint32_t hd_encode_branch(int32_t opcode, uint32_t ra, uint32_t b, int distance) {
    uint32_t bits = (uint32_t)distance;
    return hd_encode(opcode, bits, ra, b) | HD_PLACE(bits >> HD_FIELD_RD_BITS, RC);
}

/* The body finds its byte offset in this register, and may use the others. */
enum {
    HD_CHORE_OFFSET = 0,
    HD_MAX_CHORE_BODY = 16,
    HD_MAX_CHORE_BYTES = 4 * (HD_MAX_CHORE_BODY + 5)
};

/* The operand b for one of a chore's constants. */
#define HD_CHORE_CONSTANT(index) (HD_OPERAND_CONSTANT | (HD_BANK_FIRST_FREE + (index)))

/* Runs the body once for each unit of `size` bytes, and at least once in every work-item. */
struct hd_chore {
    const uint32_t *body;
    size_t length;
    uint32_t size, unit; /* The unit is 1 or 4. */
    uint32_t constants[3];
};

/* Code with no binary, arguments or stack. All its groups are resident at once, and share out the
 * local memory. It may store anywhere. */
struct hd_bare_launch {
    const uint32_t *code;
    size_t length;
    uint32_t group_size, groups;
    uint64_t max_cycles; /* Beyond what any short code needs */
};

/* These two drop what is printed, and leave the status words, with any fault, in `status`. */
bool hd_run_bare(struct hd_device *device, const struct hd_bare_launch *launch,
                 uint32_t status[HD_STATUS_WORDS], struct hd_error *error);
bool hd_run_chore(struct hd_device *device, const struct hd_chore *chore,
                  uint32_t status[HD_STATUS_WORDS], struct hd_error *error);

/* For these, a fault is an error. */
bool hd_ended_well(const uint32_t status[HD_STATUS_WORDS], struct hd_error *error);
bool hd_complete_chore(struct hd_device *device, const struct hd_chore *chore,
                       struct hd_error *error);

#endif
