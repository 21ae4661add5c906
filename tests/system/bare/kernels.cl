typedef struct {
    int terms[140];
} large;

constant int table[] = {10, 20, 30, 40};
constant int *constant middle = table + 2;

kernel void ids(global uint *out) {
    size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
    out[y * get_global_size(0) + x] = get_work_dim() << 28 | get_group_id(1) << 20 |
                                      get_local_id(0) << 16 | get_global_id(1) << 8 | get_global_id(0);
}

/* Local and private memory, constant data with a pointer in it, an argument block and a uniform. */
kernel void everything(global int *out, local int *shared, large value, int divisor) {
    volatile int own[8];
    size_t i = get_global_id(0), lane = get_local_id(0);
    for (int n = 0; n < 8; n++)
        own[n] = n * i;
    shared[lane] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = shared[get_local_size(0) - 1 - lane] + own[i % 8] + middle[i % 2] + value.terms[i] +
             (int)i / divisor;
}

kernel void accumulate(global int *total, global const int *terms, int count) {
    for (int n = 0; n < count; n++)
        *total += terms[n];
    total[1] = terms - total;
}

kernel void chatter(void) {
    printf("%03u %s %v2ld\n", (uint)get_global_id(0), "says", (long2)(-1, 1L << 40));
}

kernel void store(global int *out) {
    out[get_global_id(0)] = 1;
}

kernel void forever(volatile global int *flag) {
    while (!*flag) {
    }
}
