#include "tests/system/kernels/portable.h"

static uint place(void) {
    uint x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    uint z = get_global_id(2) - get_global_offset(2);
    return (z * get_global_size(1) + y) * get_global_size(0) + x;
}

#define PACK(query, bits) (query(0) | query(1) << bits | query(2) << 2 * bits)

// Adds, so that a work-item that ran twice shows.
kernel void describe(global uint4 *out, uint n) {
    out[place()] += (uint4)(PACK(get_global_id, 10), PACK(get_local_id, 10), PACK(get_group_id, 10),
                            PACK(get_local_size, 9) | get_work_dim() << 28);
}

static NOINLINE uint8 query(uint d) {
    return (uint8)(get_global_id(d), get_local_id(d), get_group_id(d), get_global_size(d),
                   get_local_size(d), get_num_groups(d), get_global_offset(d), 0);
}

// Each work-item asks about another dimension, some about one that does not exist.
kernel void any_dimension(global uint8 *out, uint n) {
    out[place()] = query(place() % n);
}
