/* The bits of floats at which rounding, flushing, overflow or conversion changes. */
#ifndef HEDDLE_TESTS_KERNELS_EDGE_FLOATS_H
#define HEDDLE_TESTS_KERNELS_EDGE_FLOATS_H

#include <stdint.h>

static const uint32_t edge_floats[] = {
    0x00000000, 0x80000000, 0x00000001, 0x807fffff, /* Zeros and denormals */
    0x00800000, 0x80800001, 0x3f7fffff, 0x3f000000, /* Around underflow */
    0x3f800000, 0xbf800000, 0x3f800001, 0x33800000, /* One, and half its last place */
    0x4f000000, 0xcf000001, 0x4f7fffff, 0x01000001, /* Around the ends of the integers */
    0x7f7fffff, 0x7f800000, 0xff800000, 0xffa00001, /* The largest, infinities and a NaN */
};

#endif
