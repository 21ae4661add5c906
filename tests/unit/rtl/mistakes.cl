// Uses every unit that tests/unit/rtl/mistakes.sh plants a mistake in. `a` is larger than the cache.
kernel void busy(global int *a, global int *sums) {
    int id = get_global_id(0);
    float x = id;
    for (int i = 0; i < 16; i++) {
        a[(id * 37 + i * 64) & 1023] += i;
        x = x * x * 0.5f + x * 0.25f;
        atomic_add(sums + (id & 1), i);
        atomic_max(sums + 2 + (id >> 1), i);
        a[id] = (int)x;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int i = 0; i < 4; i++)
        printf("%d\n", i);
}
