/* Instruction words, for the few kernels that are built without the compiler. */
#ifndef HEDDLE_ENCODE_H
#define HEDDLE_ENCODE_H

#include <stdint.h>

#include "heddle_hw.h"

/* HD_ENCODED_ADD and so on: an instruction's word with all of its operands 0. */
#define HD_ENCODED(NAME, mnemonic, format, group, mask, match) HD_ENCODED_##NAME = (int32_t)(match),
enum { HD_INSTRUCTIONS(HD_ENCODED) };

static inline uint32_t hd_encode(int32_t instruction, uint32_t rd, uint32_t ra, uint32_t b) {
    return (uint32_t)instruction | HD_PLACE(rd, RD) | HD_PLACE(ra, RA) | HD_PLACE(b, B);
}

/* The distance is in instructions. */
static inline uint32_t hd_encode_branch(int32_t instruction, uint32_t ra, uint32_t b,
                                        int distance) {
    uint32_t bits = (uint32_t)distance;
    return hd_encode(instruction, bits, ra, b) | HD_PLACE(bits >> HD_FIELD_RD_BITS, RC);
}

/* The operand b for a word of the constant bank. */
static inline uint32_t hd_bank_operand(uint32_t word) {
    return HD_OPERAND_CONSTANT | word;
}

/* The same, counted from the first free word. */
static inline uint32_t hd_free_constant(uint32_t index) {
    return hd_bank_operand(HD_BANK_FIRST_FREE + index);
}

#endif
