#include "tests/system/kernels/portable.h"

ITEM_FUNCTION(lanes_leave_nested_loops_at_different_times) {
    for (uint i = 0; i < id % 5; i++) {
        for (uint j = 0; j < 3; j++) {
            x = x * 69069 + j;
            if (x >> 30 == 0)
                break;
            if (x >> 30 == 1)
                continue;
            if (x >> 27 == 31)
                return x + i;
            x ^= x >> 9;
        }
    }
    return x;
}

#define ARM(k)                                                                                     \
    case k:                                                                                        \
        x = (x ^ x >> (k + 1)) * (2 * k + 3);                                                      \
        if (k % 5 == 4)                                                                            \
            return x;                                                                              \
        break;
#define FOUR_ARMS(k) ARM((k)) ARM((k + 1)) ARM((k + 2)) ARM((k + 3))

ITEM_FUNCTION(every_lane_takes_its_own_case) {
    switch (id * 7 % 17) {
        FOUR_ARMS(0) FOUR_ARMS(4) FOUR_ARMS(8) FOUR_ARMS(12)
    default:
        x = ~x;
    }
    return x + 1;
}

ITEM_FUNCTION(loop_with_three_entries) {
    uint left = id % 7;
    if (id % 3 == 1)
        goto second;
    if (id % 3 == 2)
        goto third;
first:
    x = x * 5 + 1;
second:
    x ^= x >> 7;
    if (left == 0)
        return x;
    left--;
third:
    x += 0x9e3779b9u;
    if (x & 256)
        goto first;
    goto second;
}

static NOINLINE uint inner(uint x) {
    return x & 4 ? x * 11 : x >> 3;
}

static NOINLINE uint outer(uint x) {
    if (x & 1)
        x = inner(x) + 1;
    return x & 2 ? inner(x + 9) * 3 : x;
}

// Lanes meet inside one function with different return addresses.
ITEM_FUNCTION(one_callee_returns_to_many_callers) {
    if (id & 1)
        x = outer(x) + 2;
    else if (id & 2)
        x = inner(x) ^ 77;
    else
        x = outer(inner(x));
    return outer(x);
}

// Longer than the period after which a looping lane stands back for the others.
ITEM_FUNCTION(one_lane_loops_while_the_rest_wait) {
    for (uint i = id == 1 ? 0 : n - id % 3; i < n; i++)
        x = (x ^ x >> 5) * 9;
    return x;
}

// With n = 1 the lanes part and call; with n = 0 they stay together. A long stretch follows.
ITEM_FUNCTION(part_then_work) {
    if (id & n)
        x = inner(x);
    for (uint i = 0; i < (id & 3) * n; i++)
        x = (x ^ x >> 3) * 7;
    for (uint i = 0; i < 100; i++)
        x = (x ^ x >> 5) * 9;
    return x;
}
