#include "tests/system/kernels/portable.h"

static void leaf(uint id, uint step, long wide) {
    printf("%u step %u %s %ld\n", id, step, "leaf", wide);
}

static NOINLINE void branch(uint id, uint *step) {
    leaf(id, (*step)++, -((long)id << 33));
    printf("%u step %u branch %c %.2f\n", id, (*step)++, 'a' + id % 26, id * 0.25f);
}

// Work-items reach the same printf at different times and through different callers.
kernel void from_helpers(global uint *unused, uint n) {
    uint id = get_global_id(0), step = 0;
    for (uint i = 0; i < id % 3; i++)
        branch(id, &step);
    leaf(id, step, n);
}

static void announce(uint round) {
    if (get_local_id(0) % 4 == round)
        printf("round %u\n", round);
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void between_barriers(global uint *unused, uint n) {
    announce(3);
    announce(0);
    announce(2);
}

kernel void flood(global uint *unused, uint n) {
    uint id = get_global_id(0);
    for (uint i = 0; i < n; i++)
        printf("%u line %u %v4hld\n", id, i, (int4)(id, i, -1, id * i));
}
