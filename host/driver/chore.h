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
enum { HD_CHORE_OFFSET = 0, HD_MAX_CHORE_BODY = 16 };

/* The operand b for one of a chore's constants. */
#define HD_CHORE_CONSTANT(index) (HD_OPERAND_CONSTANT | (HD_BANK_FIRST_FREE + (index)))

/* Runs the body once for each unit of `size` bytes, which has a unit for every work-item. */
struct hd_chore {
    const uint32_t *body;
    size_t length;
    uint32_t size, unit; /* The unit is 1 or 4. */
    uint32_t constants[3];
};

/* Leaves the status words, with any fault, in `status`. */
bool hd_run_chore(struct hd_device *device, const struct hd_chore *chore,
                  uint32_t status[HD_STATUS_WORDS], struct hd_error *error);

#endif
