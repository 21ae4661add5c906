/* Throws darts at a quarter circle, with a 64-bit xorshift generator for each work-item. */
ulong next_random(ulong *state) {
    *state ^= *state >> 12;
    *state ^= *state << 25;
    *state ^= *state >> 27;
    return *state * 2685821657736338717UL;
}

__kernel void monte_carlo(__global ulong *states, __global uint *hits, int throws) {
    ulong state = states[get_global_id(0)];
    uint inside = 0;
    for (int n = 0; n < throws; n++) {
        ulong x = next_random(&state) >> 33, y = next_random(&state) >> 33;
        if (x * x + y * y < 1UL << 62)
            inside++;
    }
    states[get_global_id(0)] = state;
    atomic_add(hits, inside);
}
