#include "tests/system/kernels/portable.h"

#define WORDS 256

// A stride of 0 is a broadcast, and one of 16 puts every lane in one bank.
kernel void strided_loads(global uint *data, uint stride) {
    local uint words[WORDS];
    uint id = get_local_id(0);
    for (uint i = id; i < WORDS; i += get_local_size(0))
        words[i] = i * 0x01010101u;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[id] += words[(id * stride + 5) % WORDS];
}

kernel void scatter_and_gather(global uint *data, uint odd) {
    local uint words[WORDS];
    uint id = get_local_id(0), x = data[id];
    words[(id * odd + 3) % WORDS] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[id] = words[(x % get_local_size(0) * odd + 3) % WORDS];
}

static NOINLINE void put_byte(local uchar *bytes, int index, uchar value) {
    bytes[index] = value;
}

// Neighbours share words, and the arrays differ in alignment. None may overlap another.
kernel void mixed_arrays(global uint *data, local char *bytes, local ulong *longs) {
    local uchar odd[67];
    local short halves[65];
    uint id = get_local_id(0), other = get_local_size(0) - 1 - id, x = data[get_global_id(0)];
    put_byte(odd + 66, -(int)id, x);
    halves[id + 1] = x >> 8;
    bytes[id] = x >> 24;
    longs[id] = (ulong)x << 20;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] =
        odd[66 - other] + 3 * halves[other + 1] + 5 * bytes[other] + (uint)(longs[other] >> 24);
}

// Touches the whole of the group's share, from its last word down, while other groups do the same.
kernel void whole_share(global uint *data, uint words, local uint *share) {
    uint size = get_local_size(0), id = get_local_id(0), step = words / size, sum = 0;
    for (uint i = 0; i < 2; i++)
        share[words - 1 - id * step - i * (step - 1)] = data[get_global_id(0)] + i;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < 2; i++)
        sum = sum * 3 + share[id * step + i * (step - 1)];
    data[get_global_id(0)] = sum;
}
