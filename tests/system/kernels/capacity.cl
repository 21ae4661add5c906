#include "tests/system/kernels/portable.h"

// 2 KiB for each work-item. Only every 16th word is used, which keeps the test short.
ITEM_FUNCTION(large_private_array) {
    uint words[512];
    for (uint i = 0; i < 512; i += 16)
        words[i + id % 2 * 15] = x + i;
    for (uint i = 0; i < n; i++)
        x = x * 9 + words[(x >> 27) * 16 + id % 2 * 15];
    return x;
}

ITEM_FUNCTION(private_bytes_indexed_by_lane) {
    uchar bytes[37] = {1, 2, 3};
    for (uint i = 0; i < n; i++) {
        bytes[(id + i * 5) % 37] += (uchar)x;
        x = x * 13 + bytes[x % 37];
    }
    return x;
}

#define TIMES_8(X, p) X(p##0) X(p##1) X(p##2) X(p##3) X(p##4) X(p##5) X(p##6) X(p##7)
#define TIMES_40(X, p)                                                                             \
    TIMES_8(X, p##1) TIMES_8(X, p##2) TIMES_8(X, p##3) TIMES_8(X, p##4) TIMES_8(X, p##5)
#define DECLARE(k) uint v##k = x * (2 * k + 1);
#define STIR(k) x = v##k ^= x + (x >> 3);

// The loop keeps all the variables alive at once.
ITEM_FUNCTION(more_than_32_live_values) {
    TIMES_40(DECLARE, 1)
    for (uint i = id % 2; i < n; i++) {
        TIMES_40(STIR, 1)
    }
    return x;
}

static NOINLINE uint clobber(uint x) {
    TIMES_8(DECLARE, 1)
    TIMES_8(STIR, 1)
    TIMES_8(STIR, 1)
    return x;
}

ITEM_FUNCTION(more_live_values_than_registers_across_a_call) {
    TIMES_40(DECLARE, 1)
    TIMES_40(DECLARE, 2)
    for (uint i = id % 2; i < n; i++) {
        TIMES_40(STIR, 1)
        if (x & 1)
            x = clobber(x);
        TIMES_40(STIR, 2)
    }
    return x;
}

static NOINLINE uint weigh(uint a, ulong b, uchar c, ulong d, short e, ulong f, uint g, ulong h,
                           ulong i, ulong j, ulong k, ulong l, uint m) {
    ulong sum = ((((b * 3 + d) * 3 + f) * 3 + h) * 3 + i) * 3 + j + (k ^ l);
    return (uint)(sum >> 20) + a + 3u * c + 5u * (uint)e + 7 * g + 11 * m;
}

ITEM_FUNCTION(call_with_twenty_words_of_arguments) {
    ulong y = (ulong)x * 0x9e3779b9u;
    return weigh(x, y, (uchar)id, y + 1, (short)x, y * 2, id, ~y, y >> 1, y << 3, y - x, y ^ 5, n);
}

// Six instructions a step make 15 KiB: past the instruction cache, and the reach of a branch.
#define STEP(k) x = (x ^ x >> (k % 13 + 3)) * (2 * k + 1) + (x >> 30 ^ id);
#define STEPS_320(p) TIMES_40(STEP, p##1) TIMES_40(STEP, p##2) TIMES_40(STEP, p##3) TIMES_40(STEP, p##4) \
    TIMES_40(STEP, p##5) TIMES_40(STEP, p##6) TIMES_40(STEP, p##7) TIMES_40(STEP, p##8)

ITEM_FUNCTION(code_larger_than_the_instruction_cache) {
    for (uint i = id % 3; i < n; i++) {
        STEPS_320(1)
        STEPS_320(2)
    }
    return x;
}
