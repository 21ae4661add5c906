/* One use of each part of the core. core_block_tb.v knows the results. */
kernel void mix(global uint *out, global const uint *in, global uint *sum) {
    local uint shared[4];
    volatile uint own[2];
    uint i = get_global_id(0), mine = get_local_id(0);

    shared[mine] = in[i];
    own[0] = 100;
    own[1] = 200;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = shared[3 - mine] + own[i & 1] + (uint)(in[i] * 2.5f);
    atomic_add(sum, i);
    /* Always sum + 1, which as a uniform the bench would have to work out. */
    atomic_max(sum + min(in[i], 1u), in[i]);
    if (i == 5)
        printf("%u\n", in[i]);
}
