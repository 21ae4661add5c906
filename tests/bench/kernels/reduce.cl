kernel void reduce(global const uint *in, global uint *total, uint n) {
    local uint sums[GROUP];
    uint id = get_local_id(0), sum = 0;
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        sum += in[i];
    sums[id] = sum;
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step)
            sums[id] += sums[id + step];
    }
    if (id == 0)
        atomic_add(total, sums[0]);
}
