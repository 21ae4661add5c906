// Gives each key its rank among its group's keys.
kernel void rank(global uint *out, global const uint *in) {
    local uint keys[16];
    uint mine = keys[get_local_id(0)] = in[get_global_id(0)] % 8 * 0x20000000u;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint below = 0;
    for (uint i = 0; i < 16; i++)
        below += keys[i] < mine;
    out[get_global_id(0)] = below;
}

// Mixes two channels of sound, which lie side by side.
kernel void blend(global uint *out, global const uint *in) {
    volatile global short *samples = (volatile global short *)out + 2 * get_global_id(0);
    short left = in[get_global_id(0)] * 500, right = in[63 - get_global_id(0)] * 500;
    samples[0] = (3 * left + right) / 4;
    samples[1] = (left + 3 * right) / 4;
}
