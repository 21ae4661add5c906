// The tests name these lines by number.
kernel void conflicts(global uint *out, uint stride) {
    volatile local uint words[256];
    words[get_local_id(0) * stride] = 1;
    out[get_global_id(0)] = 0;
}

kernel void gather(global uint *out, global const uint *in, uint stride) {
    out[get_global_id(0)] = in[get_global_id(0) * stride];
}

kernel void diverge(global uint *out, uint turns) {
    uint x = get_global_id(0);
    if (x % 4 == 0) {
#pragma unroll 1
        for (uint turn = 0; turn < turns; turn++)
            x = x * x + turn;
    }
    out[get_global_id(0)] = x;
}

kernel void reverse(global float *out, float scale) {
    local float tile[8];
    tile[get_local_id(0)] = get_global_id(0) * scale;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[7 - get_local_id(0)];
}
