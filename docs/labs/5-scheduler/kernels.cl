// Each warp goes over its own 24 lines again and again. The cache holds those of 21 warps.
kernel void revisit(global uint *out, global const uint *in) {
    uint id = get_global_id(0), sum = 0;
    volatile global const uint *mine = in + id / 2 * 48 + id % 2;
    for (uint turn = 0; turn < 40; turn++)
        for (uint i = 0; i < 24; i++)
            sum = sum * 3 + mine[2 * i];
    out[id] = sum;
}

// Needs no memory, and so wants as many warps as it can get.
kernel void compute(global uint *out, global const uint *in) {
    uint x = in[get_global_id(0)];
    for (uint turn = 0; turn < 300; turn++)
        x = x * x + turn;
    out[get_global_id(0)] = x;
}

// The other warps spin until the last has had its turn, and then until the first has.
kernel void spin(volatile global uint *out, global const uint *in) {
    uint id = get_global_id(0);
    if (id == 63)
        out[0] = 1;
    while (out[0] == 0) {
    }
    if (id == 0)
        out[1] = 1;
    while (out[1] == 0) {
    }
}
