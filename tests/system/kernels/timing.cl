// Misses, atomics, divergence and barriers: all that state left by another launch could disturb.
kernel void busy(global uint *data, uint n) {
    local uint count;
    uint id = get_global_id(0), x = data[id];
    count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = x & 1; i < n; i++)
        x = x * 5 + data[512 + (x >> 23)];
    atomic_inc(&count);
    barrier(CLK_LOCAL_MEM_FENCE);
    data[id] = x + count;
}

kernel void chatty(global uint *data, uint n) {
    for (uint i = 0; i < n; i++)
        printf("%u %u %u\n", i, n, (uint)get_global_id(0));
}
