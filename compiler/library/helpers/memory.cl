/* Long copies and fills. Addresses are flat, so these pointers may lead to any window. */
#include "compiler/library/bits.h"

#define MOVE(type)                                                                                 \
    do {                                                                                           \
        uint count = bytes / sizeof(type);                                                         \
        int step = to > from ? -1 : 1;                                                             \
        for (int at = to > from ? count - 1 : 0; count; count--, at += step)                       \
            ((type *)to)[at] = ((const type *)from)[at];                                           \
    } while (0)

OUT_OF_LINE void __heddle_move(uchar *to, const uchar *from, uint bytes) {
    if (((uint)to | (uint)from | bytes) % sizeof(uint))
        MOVE(uchar);
    else
        MOVE(uint);
}

OUT_OF_LINE void __heddle_fill(uchar *to, uint value, uint bytes) {
    if (((uint)to | bytes) % sizeof(uint))
        for (uint at = 0; at < bytes; at++)
            to[at] = value;
    else
        for (uint at = 0; at < bytes / sizeof(uint); at++)
            ((uint *)to)[at] = value * 0x01010101;
}
