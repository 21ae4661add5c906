/* Long copies and fills. They are inlined so that a fault has the caller's line. Addresses are
 * flat, so these pointers may lead to any window. */
#include "compiler/library/bits.h"

#define BY_UNITS_OF(type)                                                                          \
    INLINE void __heddle_copy_##type(type *to, const type *from, uint bytes) {                     \
        for (uint at = 0; at < bytes / sizeof(type); at++)                                         \
            to[at] = from[at];                                                                     \
    }                                                                                              \
    INLINE void __heddle_move_##type(type *to, const type *from, uint bytes) {                     \
        uint count = bytes / sizeof(type);                                                         \
        for (int at = to > from ? count - 1 : 0; count; count--, at += to > from ? -1 : 1)         \
            to[at] = from[at];                                                                     \
    }                                                                                              \
    INLINE void __heddle_fill_##type(type *to, uint byte, uint bytes) {                            \
        for (uint at = 0; at < bytes / sizeof(type); at++)                                         \
            to[at] = byte * 0x01010101;                                                            \
    }
BY_UNITS_OF(uchar)
BY_UNITS_OF(uint)
