// Counts the bytes of n words in local memory, and then adds the group's counts to the total.
kernel void histogram(global const uint *in, global uint *bins, uint n) {
    local uint counts[256];
    for (uint bin = get_local_id(0); bin < 256; bin += GROUP)
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
        uint word = in[i];
        for (int shift = 0; shift < 32; shift += 8)
            atomic_inc(&counts[word >> shift & 255]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < 256; bin += GROUP)
        atomic_add(&bins[bin], counts[bin]);
}
