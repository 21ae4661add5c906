#include "tests/system/kernels/portable.h"

// data[0] is the lock. The holder must get to run although others spin in its own warp.
kernel void spin_lock(volatile global uint *data, uint every) {
    if (get_global_id(0) % every)
        return;
    while (atomic_cmpxchg(&data[0], 0, 1) != 0) {
    }
    data[1] = data[1] + get_global_id(0) + 1;
    atomic_xchg(&data[0], 0);
}

kernel void local_lock(global uint *data, uint n) {
    volatile local uint lock, total;
    if (get_local_id(0) == 0)
        lock = total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) % n == 0) {
        while (atomic_xchg(&lock, 1) != 0) {
        }
        total = total + get_local_id(0) + 1;
        atomic_xchg(&lock, 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    data[1] = total;
}

// The first work-item waits for the last, whose store comes later in the code.
kernel void wait_for_last(volatile global uint *data, uint n) {
    uint id = get_local_id(0);
    if (id == 0) {
        while (data[0] == 0) {
        }
        data[1] = data[0] + 1;
    }
    if (id == get_local_size(0) - 1)
        data[0] = n;
}

static NOINLINE uint pass_along(local uint *ring, uint x) {
    uint id = get_local_id(0);
    ring[id] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    x = ring[id + 1 == get_local_size(0) ? 0 : id + 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    return x;
}

// Groups pass different numbers of barriers, and work-items reach each at different times.
kernel void relay(global uint *data, uint n) {
    local uint ring[256];
    uint x = data[get_global_id(0)];
    for (uint round = get_group_id(0) % n; round < n; round++) {
        for (uint delay = x & 3; delay > 0; delay--)
            x = x * 5 + (x >> 9);
        x = pass_along(ring, x);
    }
    data[get_global_id(0)] = x;
}

kernel void through_global_memory(global uint *data, uint n) {
    uint id = get_local_id(0), size = get_local_size(0);
    global uint *ours = data + get_group_id(0) * size;
    ours[id] += n;
    barrier(CLK_GLOBAL_MEM_FENCE);
    uint theirs = ours[size - 1 - id];
    barrier(CLK_GLOBAL_MEM_FENCE);
    ours[id] = theirs;
}
